"""`lifelong kb changes`."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from pipelines.cli.listing import Columns, Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase
    from kb.history import RecordedChange


def _figures(change: "RecordedChange") -> str:
    form = ".2f" if change.kind == "rating" else ".1%"
    figures = (figure for figure in (change.before, change.after) if figure is not None)
    return " to ".join(format(figure, form) for figure in figures)


COLUMNS: Columns = {
    "Domain": "domain",
    "Change": "kind",
    "Topic": "topic",
    "Label": "label",
    "Figure": _figures,
    "Reviews": "reviews",
}


@click.command()
@click.argument("domain", required=False)
@click.option("--since", metavar="DATE", type=click.DateTime(), help="In UTC, as 2024-06-01.")
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", domain: str | None, since: datetime | None, listing: Listing
) -> None:
    """New domains, new topics, and shifts too large to be chance.

    \b
    lifelong kb changes phones --since 2024-06-01
    """
    from kb.history import changes

    columns: Columns = {"When (UTC)": lambda change: f"{change.when:%Y-%m-%d %H:%M}", **COLUMNS}
    listing.show(changes(kb, domain, since=since), columns, empty="Nothing has changed.")
