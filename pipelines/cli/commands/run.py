"""`lifelong run`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.commands.kb.changes import COLUMNS as CHANGE_COLUMNS
from pipelines.cli.jobs import attempt, exit_if_failed, job_options, show_outcomes
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.reading_options import reading_options
from pipelines.cli.terminal import note, say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("inbox", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show the plan, and store nothing.")
@click.option("--relearn", is_flag=True, help="Also revisit the domains whose priors changed most.")
@click.option(
    "--budget", metavar="MINUTES", type=click.FloatRange(0), help="For --relearn.  [default: 30]"
)
@click.option(
    "--pattern",
    metavar="REGEX",
    help="Its first group is a file's domain.  [default: what comes before a date]",
)
@click.option(
    "--settle",
    metavar="SECONDS",
    type=click.FloatRange(0),
    help="How long a file must have stayed the same.  [default: 2]",
)
@reading_options
@job_options
@listing_options
def command(kb: "KnowledgeBase", inbox: Path, listing: Listing, **options: Any) -> None:
    """The nightly job: ingest what is new or changed in a folder.

    Each file is a domain, and so is each subfolder. Files whose names differ only by a date are
    one domain.

    \b
    lifelong run exports/ --relearn --budget 10
    """
    from kb.history import changes
    from pipelines.nightly import run

    outcomes = attempt(partial(run, kb, inbox, **options))
    if listing.format != "table":
        show_outcomes(outcomes, listing)
    else:
        active = [outcome for outcome in outcomes if outcome.status != "unchanged"]
        if active:
            show_outcomes(active, listing)
        if unchanged := len(outcomes) - len(active):
            say(f"{unchanged:,} {'domain is' if unchanged == 1 else 'domains are'} unchanged.")
        elif not active:
            say("Nothing is new.")
        if runs := [outcome.run for outcome in outcomes if outcome.run]:
            say()
            found = changes(kb, first_run=min(runs))
            listing.show(found, CHANGE_COLUMNS, empty="No new topic, and no shift beyond chance.")
    if options["dry_run"]:
        note("That is the plan; nothing was stored.")
    exit_if_failed(outcomes)
