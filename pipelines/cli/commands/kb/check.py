"""`lifelong kb check`."""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@kb_option
def command(kb: "KnowledgeBase") -> None:
    """Verify that the knowledge base is whole.

    Prints each fault, and exits with status 1 if there is any.
    """
    from kb.check import check

    faults = check(kb)
    for line in faults or [f"{kb.name} is sound."]:
        say(line)
    click.get_current_context().exit(1 if faults else 0)
