"""What the commands that learn have in common: their options, progress and summary."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from lifelong.errors import LifelongError
from pipelines.cli.listing import Columns, Listing
from pipelines.cli.options import Command, jobs_option, kb_option, learning_options
from pipelines.cli.reading_options import text_options
from pipelines.cli.terminal import note
from pipelines.wording import first_few

if TYPE_CHECKING:
    from kb.database import KnowledgeBase
    from pipelines.tasks.outcomes import OnProgress, Outcome

_JOB_OPTIONS = ("jobs", "cluster", "budget", "pattern", "settle")
_DEFAULTS = (None, ParameterSource.DEFAULT)


def job_options(command: Command) -> Command:
    """Give a command `kb`, and `config` with the options that were typed on top."""

    @learning_options
    @text_options
    @jobs_option
    @click.option("--cluster", metavar="ADDRESS", help="Hand tasks to this Dask scheduler.")
    @click.option(
        "--wait",
        metavar="SECONDS",
        type=click.FloatRange(0),
        help="How long to wait for another job to finish.  [default: 3600]",
    )
    @kb_option
    @wraps(command)
    def wrapped(kb: "KnowledgeBase", wait: float | None, **arguments: Any) -> None:
        context = click.get_current_context()
        typed = {name: arguments.pop(name) for name in _JOB_OPTIONS if name in arguments}
        for group in ("read_options", "text_settings"):
            for name, value in asdict(arguments.pop(group)).items() if group in arguments else ():
                if context.get_parameter_source(name) not in _DEFAULTS:
                    typed[name] = value
        try:
            config = context.obj.overridden(typed | arguments.pop("learning"))
        except LifelongError as error:
            raise click.UsageError(str(error)) from None
        if wait is not None:
            kb.wait = wait
        command(kb=kb, config=config, **arguments)

    return wrapped


def attempt(job: Callable[..., list["Outcome"]]) -> list["Outcome"]:
    """Run a job under a progress bar, and return its outcomes even if some failed."""
    from pipelines.tasks.outcomes import PartlyFailedError

    with progress_bar() as progress:
        try:
            return job(progress=progress)
        except PartlyFailedError as error:
            return error.outcomes


@contextmanager
def progress_bar() -> Iterator["OnProgress"]:
    from pipelines.tasks.outcomes import unwatched

    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = ("{task.description:<21}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    console = Console(stderr=True, markup=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=min(done, 0.99))


def show_outcomes(outcomes: Sequence["Outcome"], listing: Listing, *, counts: bool = True) -> None:
    columns: Columns = {
        "Domain": "domain",
        "Status": "status",
        **{count.title(): count for count in ("rows", "added", "duplicates", "empty") if counts},
        "Learned from": lambda outcome: first_few(outcome.priors, 4),
    }
    listing.show(outcomes, columns, empty="Nothing to do.", limit=None)


def exit_if_failed(outcomes: Sequence["Outcome"]) -> None:
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in errors:
        note(f"Error: {error}")
    if errors:
        sys.exit(1)
