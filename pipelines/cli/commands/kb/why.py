"""`lifelong kb why`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_SHOWN = 15


@click.command()
@click.argument("domain")
@click.argument("topic")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, domain: str, topic: str) -> None:
    """Show the prior knowledge that shaped a topic.

    \b
    lifelong kb why phones 3
    """
    from kb.queries.why import why
    from pipelines.records import as_data, to_json

    account = why(kb, domain, topic)
    if listing.format == "json":
        click.echo(to_json(account))
        return
    if listing.format == "csv":
        parts = {key: as_data(account)[key] for key in ("priors", "matches", "links", "rejected")}
        fields = dict.fromkeys(field for rows in parts.values() for row in rows for field in row)
        listing.show([{"part": key, **fields, **row} for key in parts for row in parts[key]])
        return
    say(f"{account.domain} topic {account.topic}: {account.label}")
    say(" ".join(account.words))
    priors: tables.Cells = {
        "Domain": lambda prior: prior.domain,
        "Distance": lambda prior: prior.distance,
        "Reviews": lambda prior: f"{prior.reviews:,}",
    }
    matches: tables.Cells = {
        "Domain": lambda match: match.domain,
        "Topic": lambda match: match.topic,
        "Label": lambda match: match.label,
        "Distance": lambda match: match.distance,
    }
    for title, records, cells in (
        ("Prior domains", account.priors, priors),
        ("Prior topics", account.matches, matches),
        ("Links", account.links, tables.LINK),
        ("Rejected links", account.rejected, tables.LINK),
    ):
        say()
        say(f"{title}: {len(records) or 'none'}")
        if records:
            tables.show(listing, records, cells, limit=_SHOWN)
