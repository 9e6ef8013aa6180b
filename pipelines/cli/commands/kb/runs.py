"""`lifelong kb runs`."""

from typing import TYPE_CHECKING

import click

from pipelines.cli.listing import Columns, Listing, listing_options
from pipelines.cli.options import kb_option
from pipelines.wording import first_few

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_COLUMNS: Columns = {
    "Run": "id",
    "When (UTC)": lambda run: f"{run.finished:%Y-%m-%d %H:%M}",
    **{name.title(): name for name in ("domain", "status", "reviews", "added", "topics", "model")},
    "Priors, or the fault": lambda run: run.error or first_few(run.priors, 4),
}


@click.command()
@click.argument("domain", required=False)
@kb_option
@listing_options
def command(kb: "KnowledgeBase", domain: str | None, listing: Listing) -> None:
    """Past runs and failures, the latest first.

    --json adds each run's settings, seed and versions.

    \b
    lifelong kb runs phones
    """
    from kb.history import runs

    listing.show(runs(kb, domain), _COLUMNS, empty="No run is recorded.")
