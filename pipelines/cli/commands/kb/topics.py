"""`lifelong kb topics`"""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@tables.sort_option("id")
@click.option(
    "--since",
    type=tables.DAY,
    metavar="YYYY-MM-DD",
    help="Where trends' recent period starts.  [default: the domain's last 90 days]",
)
@click.option(
    "--words",
    type=click.IntRange(1, 30),
    metavar="N",
    help="Words for each topic.  [default: 8 in the table, else 15]",
)
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase",
    listing: Listing,
    domain: str,
    sort: str,
    since: datetime | None,
    words: int | None,
) -> None:
    """Show a domain's topics, with ratings and trends.

    \b
    lifelong kb topics phones --sort cost
    """
    from kb.queries.topics import SHOWN_WORDS, topics

    found = topics(kb, domain, sort=sort, since=since, words=words or SHOWN_WORDS)
    tables.show_topics(listing, found, words)
    tables.note_unranked(found, sort)
