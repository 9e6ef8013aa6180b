"""`lifelong kb near`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, domain: str) -> None:
    """List other domains by Hellinger distance.

    \b
    lifelong kb near phones
    """
    from kb.queries.domains import near

    cells: tables.Cells = {
        "Domain": lambda other: other.domain,
        "Distance": lambda other: other.distance,
        "Reviews": lambda other: f"{other.reviews:,}",
    }
    tables.show(listing, near(kb, domain), cells, "No other domain is stored.")
