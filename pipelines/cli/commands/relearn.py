"""`lifelong relearn`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.jobs import attempt, exit_if_failed, job_options, show_outcomes
from pipelines.cli.listing import Listing, listing_options

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domains", metavar="[DOMAIN]...", nargs=-1)
@click.option(
    "--rounds",
    metavar="N",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Each round learns from the one before.",
)
@job_options
@listing_options
def command(
    kb: "KnowledgeBase", domains: tuple[str, ...], listing: Listing, **options: Any
) -> None:
    """Learn stored domains again from today's knowledge.

    With no DOMAIN, all of them. Topics that last keep their ids and labels.

    \b
    lifelong relearn --rounds 2
    """
    from pipelines.relearn import relearn

    outcomes = attempt(partial(relearn, kb, *domains, **options))
    show_outcomes(outcomes, listing, counts=False)
    exit_if_failed(outcomes)
