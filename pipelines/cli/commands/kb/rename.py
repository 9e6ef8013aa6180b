"""`lifelong kb rename`."""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@click.argument("new_name")
@kb_option
def command(kb: "KnowledgeBase", domain: str, new_name: str) -> None:
    """Rename a domain.

    The nightly run goes on feeding it from files of the old name.

    \b
    lifelong kb rename export_17 phones
    """
    from kb.upkeep import rename

    rename(kb, domain, new_name)
    say(f"Renamed {domain} to {new_name}.")
