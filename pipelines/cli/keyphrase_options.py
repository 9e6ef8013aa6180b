"""Options that the `keyphrases` commands share."""

from functools import wraps
from typing import Any

import click

from pipelines.cli.options import Command

name_option = click.option("--name", metavar="MODEL", help="[default: the only stored model]")


def tag_options(command: Command) -> Command:
    """Give a command `tags_column` and `targets`, of which exactly one is set."""

    @click.option("--tags-column", metavar="COLUMN", help="The column that holds each text's tags.")
    @click.option(
        "--targets",
        metavar="FILE",
        help="Tags with ; between them, a line for each line of the texts.",
    )
    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        if (arguments["tags_column"] is None) == (arguments["targets"] is None):
            raise click.UsageError("give either --tags-column or --targets")
        command(**arguments)

    return wrapped
