"""`lifelong assign`"""

from typing import TYPE_CHECKING

import click

from pipelines import wording
from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option
from pipelines.cli.reading_options import reading_options
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@click.argument("file")
@reading_options
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", listing: Listing, domain: str, file: str, read_options: ReadOptions
) -> None:
    """Tag unseen reviews with a domain's topics.

    One row comes out for each row that goes in, in order. Nothing is stored.

    \b
    lifelong assign phones today.csv --csv
    """
    from pipelines.assign import assign

    cells: tables.Cells = {
        "Row": lambda tagged: tagged.row,
        "Topic": lambda tagged: tagged.topic,
        "Weight": lambda tagged: tagged.weight,
        "Label": lambda tagged: tagged.label,
        "Text": lambda tagged: wording.clipped(tagged.text, 40),
    }
    config = click.get_current_context().obj
    listing.show(assign(kb, domain, file, config=config, **vars(read_options)), cells, limit=None)
