"""`lifelong kb sql`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("query")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, query: str) -> None:
    """Run one read-only SQL query.

    The views include domains, topics, topic_words, reviews, review_topics, themes, theme_domains,
    links, domain_distances and word_similarities.

    \b
    lifelong kb sql "SELECT domain, label FROM topics WHERE stars_cost > 0.1"
    """
    from kb.queries.sql import sql

    listing.show(sql(kb, query), empty="No rows.")
