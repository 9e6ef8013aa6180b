"""`lifelong kb link`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import note

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD WORD...")
@click.option("--must", is_flag=True, help="The words belong in one topic.")
@click.option("--cannot", is_flag=True, help="No two of the words belong in one topic.")
@click.option("--domain", help="Only in this domain.  [default: in all]")
@kb_option
def command(
    kb: "KnowledgeBase", words: tuple[str, ...], must: bool, cannot: bool, domain: str | None
) -> None:
    """Record that words belong together, or apart.

    \b
    lifelong kb link --must 电池 续航
    lifelong kb link --cannot 屏幕 物流 --domain phones
    """
    from kb.curation import link

    if must == cannot or len(words) < 2:
        raise click.UsageError("give either --must or --cannot, and two words or more")
    kind = "must" if must else "cannot"
    linked = link(kb, kind, *words, domain=domain)
    note(f"Recorded a {kind}-link: {', '.join(linked)}. `lifelong relearn` applies it.")
