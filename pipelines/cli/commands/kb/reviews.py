"""`lifelong kb reviews`"""

from typing import TYPE_CHECKING, Any

import click

from pipelines import wording
from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_TABLE_REVIEWS = 10


@click.command()
@click.argument("domain")
@click.argument("topic")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"How many.  [default: {_TABLE_REVIEWS} in the table, else all]",
)
@click.option("--rating", type=float, metavar="STARS", help="Only those rated exactly this.")
@click.option("--min-rating", type=float, metavar="STARS", help="Only those rated this or more.")
@click.option("--max-rating", type=float, metavar="STARS", help="Only those rated this or less.")
@click.option("--since", type=tables.DAY, metavar="YYYY-MM-DD", help="From this day on.")
@click.option("--until", type=tables.DAY, metavar="YYYY-MM-DD", help="Up to this day's end.")
@click.option("--product", metavar="TEXT", help="Only of products whose name holds this.")
@click.option("--tag", metavar="PHRASE", help="Only those tagged with this keyphrase.")
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", listing: Listing, limit: int | None, rating: float | None, **query: Any
) -> None:
    """Show the most typical reviews of a topic.

    \b
    lifelong kb reviews phones 3 --max-rating 2 -n 20
    """
    from kb.queries.reviews import reviews

    if rating is not None:
        if (query["min_rating"], query["max_rating"]) != (None, None):
            raise click.UsageError("give either --rating or its bounds, not both")
        query |= {"min_rating": rating, "max_rating": rating}
    found = reviews(
        kb, limit=limit or (_TABLE_REVIEWS if listing.format == "table" else None), **query
    )
    cells: tables.Cells = {
        "Review": lambda review: review.review,
        "Id": lambda review: review.id,
        "Rating": lambda review: None if review.rating is None else f"{review.rating:g}",
        "Date": lambda review: review.date and review.date.date(),
        "Product": lambda review: review.product and wording.clipped(review.product, 24),
        "Tags": lambda review: review.tags or None,
        "Text": lambda review: review.text,
    }
    tables.show(listing, found, cells, "No review of that topic passes the filters.", limit=None)
