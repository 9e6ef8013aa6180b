"""`lifelong kb links`"""

from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli import tables
from pipelines.cli.listing import TABLE_ROWS, Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.option("--word", help="Only the links of this word.")
@click.option("--domain", help="Only the links that hold in this domain.")
@click.option("--kind", type=click.Choice(["must", "cannot"]), help="Only links of this kind.")
@click.option("--rejected", is_flag=True, help="The contradicted and struck-out links instead.")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, **filters: Any) -> None:
    """List must-links and cannot-links between words.

    \b
    lifelong kb links --word 电池
    """
    from kb.queries.links import links

    found = links(kb, **filters)
    if listing.format == "table" and len(found) > TABLE_ROWS:
        # The table is cut short, so the kinds take turns and neither crowds out the other.
        kinds = ([link for link in found if link.kind == kind] for kind in ("must", "cannot"))
        found = [link for pair in zip_longest(*kinds) for link in pair if link]
    tables.show(listing, found, tables.LINK, "No link is stored for that.")
