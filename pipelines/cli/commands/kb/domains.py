"""`lifelong kb domains`"""

from typing import TYPE_CHECKING

import click

from pipelines import wording
from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing) -> None:
    """List the stored domains.

    \b
    lifelong kb domains
    """
    from kb.queries.domains import domains

    cells: tables.Cells = {
        "Domain": lambda domain: domain.name,
        "Reviews": lambda domain: f"{domain.reviews:,}",
        "Topics": lambda domain: domain.topics,
        "Rating (n)": lambda domain: wording.stars(domain.rating, domain.rated),
        "Model": lambda domain: domain.model,
        "Learned (UTC)": lambda domain: f"{domain.learned:%Y-%m-%d %H:%M}",
    }
    tables.show(listing, domains(kb), cells, f"{kb.name} has no domain yet; ingest a file first.")
