"""The columns and options that `evaluate` and `compare` share."""

from collections.abc import Callable
from typing import Any

import click

from pipelines.cli.options import Command
from pipelines.cli.tables import Cells


def machine_options(command: Command) -> Command:
    jobs = click.option(
        "--jobs", metavar="N", type=click.IntRange(1), help="Tasks at once.  [default: all cores]"
    )
    device = click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        show_default=True,
        help="Where networks run.",
    )
    return jobs(device(command))


def figure(field: str, form: str) -> Callable[[Any], str | None]:
    return lambda row: None if vars(row)[field] is None else format(vars(row)[field], form)


QUALITY: Cells = {
    "Gain": figure("gain", ".3f"),
    "Perplexity": figure("perplexity", ".1f"),
    "NPMI": figure("npmi", ".3f"),
    "UMass": figure("umass", ".1f"),
    "Diversity": figure("diversity", ".2f"),
}
