"""Learning stored domains again, so that early ones gain from later ones."""

import logging
import time
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from kb.database import KnowledgeBase
from kb.domains import StoredDomain, find_domain, stored_distances, stored_domains
from kb.journal import LastRun, last_run
from kb.learned import curated_links
from lifelong.errors import LifelongError
from lifelong.learners.priors import choose_priors
from lifelong.settings import Settings
from pipelines.config import Config, JobOptions, from_data
from pipelines.tasks.intake import Intake
from pipelines.tasks.job import Job
from pipelines.tasks.outcomes import OnProgress, Outcome, raise_failures, unwatched
from pipelines.tasks.storing import as_recorded

if TYPE_CHECKING:
    from sqlalchemy import Connection

log = logging.getLogger("lifelong")

STALE = 0.05
"""A domain is revisited once this share of its priors' reviews is new to it."""
_BETWEEN_CLOCK_CHECKS = 8


def relearn(
    kb: KnowledgeBase,
    *domains: str,
    rounds: int = 1,
    config: Config | None = None,
    progress: OnProgress = unwatched,
    **options: Any,
) -> list[Outcome]:
    """Learn the named domains, or all, from today's knowledge. Topics that last keep their ids.

    Each round learns from the one before. `options` and the result are as for `ingest`.
    """
    config = (config or Config()).overridden(options)
    if rounds < 1:
        raise LifelongError("rounds must be at least 1")
    outcomes: dict[str, Outcome] = {}
    with kb.hold("relearn"):
        with kb.read() as connection:
            names = {find_domain(connection, name).name for name in domains}
            names = names or set(stored_domains(connection))
        job = Job(kb, "relearn", config.chosen(JobOptions), progress)
        for number in range(1, rounds + 1):
            if rounds > 1:
                log.info("Round %d of %d", number, rounds)
            outcomes |= {outcome.domain: outcome for outcome in _again(job, names, config)}
            names = {name for name in names if not outcomes[name].error}
    result = [outcomes[name] for name in sorted(outcomes)]
    raise_failures(result)
    return result


def relearn_stalest(job: Job, config: Config, skipped: Collection[str]) -> list[Outcome]:
    """Revisit the domains whose knowledge has changed most, for as long as the budget allows."""
    deadline = time.monotonic() + 60 * job.options.budget
    with job.kb.read(missing_ok=True) as connection:
        queue = {n: seconds for n, seconds in stale_domains(connection).items() if n not in skipped}
    outcomes = []
    while batch := _affordable(queue, deadline - time.monotonic()):
        outcomes += _again(job, batch, config)
        queue = {name: seconds for name, seconds in queue.items() if name not in batch}
    if queue:
        log.info("The time budget left %d domains to relearn on another night", len(queue))
    return outcomes


def stale_domains(connection: "Connection") -> dict[str, float]:
    """Each domain worth revisiting -> the seconds that it may take, stalest first."""
    stored = stored_domains(connection)
    runs = {name: last_run(connection, domain.id) for name, domain in stored.items()}
    scores = {name: _staleness(connection, stored[name], runs[name], stored) for name in stored}
    names = sorted((name for name in stored if scores[name] >= STALE), key=lambda n: -scores[n])
    return {name: runs[name].longest_seconds for name in names}


def _staleness(
    connection: "Connection", domain: StoredDomain, run: LastRun, stored: dict[str, StoredDomain]
) -> float:
    """The mean share of today's priors that the last run never saw, plus 1 for new curation."""
    settings = from_data(Settings, domain.settings)
    chosen = choose_priors(settings, stored_distances(connection, domain.id))
    unseen = [1 - run.prior_sizes.get(stored[n].id, 0) / stored[n].reviews for n in chosen]
    curated = as_recorded(curated_links(connection, domain.id)) != run.curated_links
    return sum(unseen) / max(len(unseen), 1) + curated


def _affordable(queue: dict[str, float], seconds_left: float) -> list[str]:
    batch: list[str] = []
    for name, seconds in queue.items():
        if seconds < seconds_left and len(batch) < _BETWEEN_CLOCK_CHECKS:
            batch.append(name)
            seconds_left -= seconds
    return batch


def _again(job: Job, names: Iterable[str], config: Config) -> list[Outcome]:
    with job.kb.read() as connection:
        stored = stored_domains(connection)
    return job.learn(Intake.of(name, stored[name], config) for name in names)
