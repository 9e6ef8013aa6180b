"""`lifelong kb search`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("word")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, word: str) -> None:
    """Find the topics of every domain that hold a word.

    \b
    lifelong kb search 客服
    """
    from kb.queries.words import search

    cells: tables.Cells = {
        "Domain": lambda hit: hit.domain,
        "Topic": lambda hit: hit.topic,
        "Label": lambda hit: hit.label,
        "Word": lambda hit: hit.word,
        "Rank": lambda hit: hit.rank,
        "Share": tables.FINDING["Share"],
        "Reviews": tables.FINDING["Reviews"],
        "Rating (n)": tables.FINDING["Rating (n)"],
        "Theme": lambda hit: hit.theme,
    }
    tables.show(listing, search(kb, word), cells, f"No topic's label or top words hold {word!r}.")
