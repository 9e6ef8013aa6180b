"""`lifelong report`"""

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
    "--out",
    metavar="FILE",
    type=click.Path(path_type=Path),
    default="report.html",
    show_default=True,
    help="Where to write.",
)
@click.option("--title", default="What buyers say", show_default=True, help="The page's heading.")
@kb_option
def command(kb: "KnowledgeBase", domains: tuple[str, ...], out: Path, title: str) -> None:
    """Write one HTML page that works offline.

    \b
    lifelong report --out report.html
    """
    from pipelines.report.page import report

    say(str(report(kb, *domains, out=out, title=title)))
