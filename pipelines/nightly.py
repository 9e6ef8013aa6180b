"""The nightly run: learn what is new in an inbox, and leave the rest alone."""

import logging
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb import journal, reviews
from kb.database import KnowledgeBase
from kb.domains import StoredDomain, checked_name, normal_name, stored_domains
from kb.inbox import SeenFile, former_names, mark_files, seen_files
from lifelong.errors import LifelongError
from pipelines import readers
from pipelines.config import Config, JobOptions
from pipelines.inbox import Arrival, list_inbox, unfinished
from pipelines.readers.records import NoReviewsError
from pipelines.tasks.intake import Intake, take_source
from pipelines.tasks.job import Job
from pipelines.tasks.outcomes import OnProgress, Outcome, unwatched

if TYPE_CHECKING:
    from sqlalchemy import Connection

log = logging.getLogger("lifelong")


@dataclass
class _Night:
    """What tonight's inbox holds, worked out from one snapshot."""

    config: Config
    stored: dict[str, StoredDomain]
    former_names: dict[str, str]
    intakes: dict[str, Intake] = field(default_factory=dict)
    read: dict[str, SeenFile] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    bad_files: list[Outcome] = field(default_factory=list)

    def current(self, name: str) -> str:
        if name in self.stored:
            return name
        name = normal_name(name)
        return name if name in self.stored else self.former_names.get(name, name)

    def named_by(self, arrival: Arrival) -> str:
        column = self.config.choices(self.current(arrival.domain)).get("domain_column")
        return f"column/{column}" if column else arrival.domain

    def intake(self, name: str) -> Intake:
        name = checked_name(self.current(name))
        if name not in self.intakes:
            self.intakes[name] = Intake.of(name, self.stored.get(name), self.config)
        return self.intakes[name]


def run(
    kb: KnowledgeBase,
    inbox: str | os.PathLike[str],
    *,
    relearn: bool = False,
    dry_run: bool = False,
    config: Config | None = None,
    progress: OnProgress = unwatched,
    **options: Any,
) -> list[Outcome]:
    """Ingest the files of a folder that are new or changed.

    With `relearn`, also revisit the domains whose priors changed most, for `budget` minutes. With
    `dry_run`, return the plan and store nothing. `options` are the keys of lifelong.toml.

    Returns an outcome for each domain and each bad file, in name order. Failures are recorded
    and returned, not raised.
    """
    config = (config or Config()).overridden(options)
    job = Job(kb, "run", config.chosen(JobOptions), progress)
    with nullcontext() if dry_run else kb.hold("run"):
        with kb.read(missing_ok=True) as connection:
            night = _survey(connection, job, Path(inbox), config)
        outcomes = {name: intake.outcome() for name, intake in night.intakes.items()}
        if not dry_run:
            due = [intake for intake in night.intakes.values() if intake.status != "unchanged"]
            for outcome in job.learn(due):
                outcomes[outcome.domain] = _settled(outcome, night.intakes[outcome.domain])
        if relearn:
            busy = {name for name, outcome in outcomes.items() if outcome.status != "unchanged"}
            for outcome in _revisit(job, config, busy, dry_run):
                counts = outcomes.get(outcome.domain, outcome)
                read = {n: getattr(counts, n) for n in ("rows", "duplicates", "empty", "columns")}
                outcomes[outcome.domain] = replace(outcome, **read)
        result = sorted([*outcomes.values(), *night.bad_files], key=lambda each: each.domain)
        if not dry_run:
            _record(job, night, result)
    return result


def _survey(connection: "Connection", job: Job, inbox: Path, config: Config) -> _Night:
    night = _Night(config, stored_domains(connection), former_names(connection))
    arrivals, seen = list_inbox(inbox, job.options.pattern, job.kb), seen_files(connection)
    present, folder = {arrival.key for arrival in arrivals}, f"{inbox.resolve()}{os.sep}"
    night.gone = [path for path in seen if path.startswith(folder) and path not in present]

    fresh, quiet = [], set()
    for arrival in arrivals:
        known = seen.get(arrival.key)
        if known and (known.stamp, known.named_by) == (arrival.stamp, night.named_by(arrival)):
            quiet.update(known.domains)
        else:
            fresh.append(arrival)
    moving = set(unfinished(fresh, job.options.settle))
    for done, arrival in enumerate(fresh):
        job.progress("Reading", done / len(fresh))
        if arrival in moving or not _take(connection, night, arrival):
            log.info("%s is still being written; it is left for the next run", arrival.key)

    # Settings may have changed for the rest, and a waiting category may now be learnable.
    for name in quiet | config.domains.keys():
        if night.current(name) in night.stored:
            night.intake(name)
    for name in reviews.waiting_domains(connection):
        night.intake(name).recall(connection)
    for intake in night.intakes.values():
        intake.close(connection)
    for name in config.domains.keys() - night.intakes.keys() - {each.domain for each in arrivals}:
        log.info("The settings for %r match no domain", name)
    return night


def _take(connection: "Connection", night: _Night, arrival: Arrival) -> bool:
    """Read one source into its domains. False if it changed meanwhile, and was left."""

    fed = []

    def read() -> list[readers.Export]:
        options = night.config.chosen(readers.ReadOptions, night.current(arrival.domain))
        try:
            exports = readers.read_source(arrival.path, options)
        except NoReviewsError:  # a day without reviews
            exports = []
        if arrival.changed():
            raise LifelongError("changed while being read")
        if options.domain_column:
            return exports
        return [replace(export, domain=arrival.domain) for export in exports]

    def intake_for(name: str) -> Intake:
        fed.append(name)
        intake = night.intake(name)
        intake.recall(connection, skip_forgotten=True)
        return intake

    error = take_source(connection, arrival.key, read, intake_for)
    if error is None:
        night.read[arrival.key] = SeenFile(arrival.stamp, night.named_by(arrival), fed)
    elif arrival.changed():
        return False
    else:
        name = arrival.domain.encode(errors="backslashreplace").decode()
        night.bad_files.append(Outcome(name, "failed", source=arrival.key, error=error))
    return True


def _settled(outcome: Outcome, intake: Intake) -> Outcome:
    """A category too small to learn is no fault of tonight's unless it got reviews tonight."""
    if intake.stored or not outcome.error:
        return outcome
    if not outcome.added:
        return intake.outcome(status="unchanged")
    kept = f"its {len(intake.added)} reviews are kept until more arrive"
    return replace(outcome, error=f"{outcome.error}; {kept}")


def _revisit(job: Job, config: Config, busy: set[str], dry_run: bool) -> list[Outcome]:
    from pipelines.relearn import relearn_stalest, stale_domains

    if not dry_run:
        return relearn_stalest(job, config, busy)
    with job.kb.read(missing_ok=True) as connection:
        return [Outcome(n, "relearned") for n in stale_domains(connection) if n not in busy]


def _record(job: Job, night: _Night, outcomes: Sequence[Outcome]) -> None:
    """Files are marked last: after a kill they are read again, and add nothing twice."""
    failures = [outcome for outcome in outcomes if outcome.error]
    if not (night.read or night.gone or failures):
        return
    with job.kb.write(create=True) as connection:
        unstored: set[str] = set()
        for failure in failures:
            error = str(failure.error).encode(errors="backslashreplace").decode()
            journal.add_failure(
                connection, job.id(connection), failure.domain, failure.source, error
            )
            intake = night.intakes.get(failure.domain)
            if intake is None or failure in night.bad_files:
                continue
            if intake.stored:
                unstored.update(intake.sources)
            else:
                reviews.set_waiting(connection, intake.name, intake.added)
        read = {path: file for path, file in night.read.items() if path not in unstored}
        mark_files(connection, read, night.gone)
