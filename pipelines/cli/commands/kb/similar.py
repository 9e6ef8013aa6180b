"""`lifelong kb similar`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("word")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, word: str) -> None:
    """List the words that are used most like a word.

    \b
    lifelong kb similar 物流
    """
    from kb.queries.words import similar

    listing.show(similar(kb, word), {"Word": "word", "Similarity": "similarity"})
