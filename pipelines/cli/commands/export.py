"""`lifelong export`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domains", nargs=-1, metavar="[DOMAIN]...")
@click.option(
    "--format",
    type=click.Choice(["csv", "ltm", "word2vec"]),
    default="csv",
    show_default=True,
    help="Tables for a spreadsheet, the LTM tool's files, or word vectors.",
)
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="Where to write."
)
@kb_option
def command(kb: "KnowledgeBase", domains: tuple[str, ...], format: str, out: Path) -> None:
    """Write domains, by default all, as files.

    \b
    lifelong export phones --format csv --out tables
    """
    from pipelines.export import export

    for path in export(kb, *domains, out=out, format=format):
        say(str(path))
