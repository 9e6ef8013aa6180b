"""`lifelong kb rank`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@tables.sort_option("rating")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, words: tuple[str, ...], sort: str) -> None:
    """Rank the domains on reviews that use some words.

    \b
    lifelong kb rank 物流 快递 送货
    """
    from kb.queries.rank import rank

    found = rank(kb, *words, sort=sort)
    cells: tables.Cells = {"Domain": lambda each: each.domain, **tables.FINDING}
    tables.show(listing, found, cells, "No review uses any of those words.")
    tables.note_unranked(found, sort)
