"""What past jobs did, and what changed."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.labels import shown_label


@dataclass(frozen=True)
class Run:
    """One learning task, or one failure of a nightly run."""

    id: int | None
    job: int
    command: str
    finished: datetime
    """In UTC."""
    domain: str
    status: str
    reviews: int | None = None
    added: int | None = None
    topics: int | None = None
    sweeps: int | None = None
    seconds: float | None = None
    model: str | None = None
    seed: int | None = None
    priors: tuple[str, ...] = ()
    settings: dict[str, Any] | None = None
    versions: dict[str, str] | None = None
    source: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class RecordedChange:
    run: int
    when: datetime
    """In UTC."""
    domain: str
    kind: str
    """new domain, new topic, retired topic, share or rating."""
    topic: int | None
    label: str | None
    before: float | None
    after: float | None
    reviews: int | None
    """How many reviews `after` rests on."""


def runs(kb: KnowledgeBase, domain: str | None = None) -> list[Run]:
    """Every run and every failure, or one domain's, the latest job first."""
    run, job, failure, prior = schema.run, schema.job, schema.failure, schema.run_prior
    name = schema.domain.c.name
    learned = select(run, job.c.command, name).join_from(run, job).join(schema.domain)
    failed = select(failure, job.c.command, job.c.started).join(job)
    helped = select(prior.c.run_id, name).join(schema.domain).where(prior.c.helped)
    with kb.read() as connection:
        if domain is not None:
            failed = failed.where(failure.c.domain == domain)
            learned = learned.where(name == domain)
            helped = helped.where(prior.c.run_id.in_(learned.with_only_columns(run.c.id)))
        priors = defaultdict(list)
        for run_id, prior_name in connection.execute(helped.order_by(prior.c.distance)):
            priors[run_id].append(prior_name)
        found = [
            Run(
                *(r.id, r.job_id, r.command, r.finished, r.name, r.status),
                *(r.reviews, r.added, r.topics, r.sweeps, r.seconds),
                model=r.settings["model"],
                seed=r.settings["seed"],
                priors=tuple(priors[r.id]),
                settings=r.settings | r.text_settings,
                versions=r.versions,
            )
            for r in connection.execute(learned)
        ]
        found += [
            Run(
                None,
                f.job_id,
                f.command,
                f.started,
                f.domain,
                "failed",
                source=f.source,
                error=f.error,
            )
            for f in connection.execute(failed.order_by(failure.c.id))
        ]
        if domain is not None and not found:
            find_domain(connection, domain)
    return sorted(found, key=lambda each: (-each.job, each.domain, -(each.id or 0)))


def changes(
    kb: KnowledgeBase,
    domain: str | None = None,
    *,
    since: datetime | None = None,
    first_run: int = 0,
) -> list[RecordedChange]:
    """New domains, new and retired topics, and shifts beyond chance, the latest job first."""
    change, run, topic = schema.change.c, schema.run.c, schema.topic.c
    query = (
        select(
            *(run.id, run.finished, schema.domain.c.name, change.kind, change.topic_id),
            shown_label,
            *(change.before, change.after, change.reviews),
        )
        .select_from(schema.change.join(schema.run).join(schema.domain))
        .outerjoin(schema.topic, (topic.domain_id == run.domain_id) & (topic.id == change.topic_id))
        .where(run.id >= first_run)
        .order_by(run.job_id.desc(), change.id)
    )
    if since:
        query = query.where(run.finished >= since)
    with kb.read() as connection:
        if domain is not None:
            query = query.where(run.domain_id == find_domain(connection, domain).id)
        return [RecordedChange(*row) for row in connection.execute(query)]
