"""`lifelong kb unlink`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import note

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD WORD...")
@click.option("--domain", help="Only in this domain.  [default: in all]")
@kb_option
def command(kb: "KnowledgeBase", words: tuple[str, ...], domain: str | None) -> None:
    """Take back your link, or strike out a mined one.

    \b
    lifelong kb unlink 电池 续航
    """
    from kb.curation import unlink

    if len(words) < 2:
        raise click.UsageError("give two words or more")
    unlinked = unlink(kb, *words, domain=domain)
    note(f"Unlinked {', '.join(unlinked)}. `lifelong relearn` applies it.")
