"""`lifelong kb backup`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("target", metavar="FILE", type=click.Path(path_type=Path))
@kb_option
def command(kb: "KnowledgeBase", target: Path) -> None:
    """Copy a SQLite knowledge base, even during a run.

    \b
    lifelong kb backup monday.db
    """
    from kb.backup import backup

    backup(kb, target)
    say(f"Copied {kb.name} to {target}.")
