"""`lifelong kb forget`."""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@kb_option
def command(kb: "KnowledgeBase", domain: str) -> None:
    """Remove a domain, and its support for links and vectors.

    The nightly run will not read the same reviews back in; `lifelong ingest` will.

    \b
    lifelong kb forget phones
    """
    from pipelines.forget import forget

    say(f"Forgot {domain} and its {forget(kb, domain):,} reviews.")
