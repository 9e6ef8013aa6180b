"""`lifelong ingest`."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.jobs import attempt, exit_if_failed, job_options, show_outcomes
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.reading_options import reading_options
from pipelines.cli.terminal import note, print_table, say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase
    from pipelines.tasks.outcomes import Outcome

_FULL_TABLES = 3
"""With more domains than this, each gets one line of labels instead."""


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--domain", metavar="NAME", help="[default: each source's name]")
@reading_options
@job_options
@listing_options
def command(
    kb: "KnowledgeBase", sources: tuple[str, ...], listing: Listing, **options: Any
) -> None:
    """Learn each source as a domain, with help from the others.

    A source is a review export, a folder with .docs and .vocab files, or - for standard input. One
    that names a stored domain adds its new reviews to it. A setting that is left out keeps the
    value that the domain was last learned with.

    \b
    lifelong ingest phones.csv laptops.xlsx
    """
    from pipelines.ingest import ingest

    outcomes = attempt(partial(ingest, kb, *sources, **options))
    sound = [outcome for outcome in outcomes if not outcome.error]
    for outcome in sound:
        _explain(outcome)
    if listing.format != "table":
        show_outcomes(outcomes, listing)
    elif sound:
        _show_topics(kb, sound)
        show_outcomes(sound, listing)
    exit_if_failed(outcomes)


def _explain(outcome: "Outcome") -> None:
    if outcome.columns:
        taken = ", ".join(f"{role} = {column}" for role, column in outcome.columns.items())
        note(f"{outcome.domain}: columns taken: {taken}")
    effects = {
        "updated": f"added {outcome.added:,} new reviews to the stored domain",
        "relearned": "no new reviews, but other settings, so it was learned again",
        "unchanged": "no new reviews and the same settings, so nothing changed",
    }
    if outcome.status in effects:
        note(f"{outcome.domain}: {effects[outcome.status]}")


def _show_topics(kb: "KnowledgeBase", outcomes: Sequence["Outcome"]) -> None:
    from kb.queries.topics import topics
    from pipelines.cli.tables import show_topics

    for outcome in outcomes:
        found = topics(kb, outcome.domain)
        if len(outcomes) > _FULL_TABLES:
            say(f"{outcome.domain}: {' | '.join(topic.label for topic in found)}")
        else:
            say(outcome.domain)
            show_topics(Listing(), found)
        if outcome.trials:
            say()
            rows = (
                (str(count), f"{gain:.3f}", "chosen" if count == len(found) else "")
                for count, gain in sorted(outcome.trials.items())
            )
            print_table(("Topics", "Held-out gain", ""), rows, ("Topics", "Held-out gain"))
        say()
