"""Recording jobs, their runs, and what each run drew on and changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, func, select

from kb import schema
from kb.rows import insert_row, insert_rows, now


@dataclass(frozen=True)
class NewRun:
    status: str
    seconds: float
    reviews: int
    added: int
    topics: int
    sweeps: int
    settings: Mapping[str, Any]
    text_settings: Mapping[str, Any]
    curated_links: Sequence[Sequence[Any]]
    versions: Mapping[str, str]


class OfferedPrior(NamedTuple):
    prior_id: int
    distance: float
    reviews: int
    helped: bool


@dataclass(frozen=True)
class Change:
    kind: Literal["new domain", "new topic", "retired topic", "share", "rating"]
    topic_id: int | None = None
    before: float | None = None
    after: float | None = None
    reviews: int | None = None
    """How many reviews `after` rests on."""


@dataclass(frozen=True)
class LastRun:
    prior_sizes: Mapping[int, int]
    """Each prior's id -> how many reviews it had then."""
    curated_links: Sequence[Sequence[Any]]
    longest_seconds: float
    """Of any of the domain's runs: a guide to the time that learning it afresh takes."""


def add_job(connection: Connection, command: str, started: datetime) -> int:
    return insert_row(connection, schema.job, command=command, started=started)


def add_run(connection: Connection, job_id: int, domain_id: int, run: NewRun) -> int:
    return insert_row(
        connection, schema.run, job_id=job_id, domain_id=domain_id, finished=now(), **asdict(run)
    )


def add_priors(connection: Connection, run_id: int, priors: Iterable[OfferedPrior]) -> None:
    insert_rows(connection, schema.run_prior, ((run_id, *prior) for prior in priors))


def add_changes(connection: Connection, run_id: int, changes: Iterable[Change]) -> None:
    for change in changes:
        insert_row(connection, schema.change, run_id=run_id, **asdict(change))


def add_failure(
    connection: Connection, job_id: int, domain: str, source: str | None, error: str
) -> None:
    insert_row(connection, schema.failure, job_id=job_id, domain=domain, source=source, error=error)


def new_topics(connection: Connection, domain_id: int, run_id: int) -> list[Change]:
    """Those that a run brought, each with its share and the number of reviews that mention it."""
    topic = schema.topic.c
    query = select(topic.id, topic.share, schema.topic_figure.c.reviews).join(schema.topic_figure)
    query = query.where(topic.domain_id == domain_id, topic.first_run_id == run_id)
    rows = connection.execute(query.order_by(topic.id))
    return [Change("new topic", number, None, share, reviews) for number, share, reviews in rows]


def last_run(connection: Connection, domain_id: int) -> LastRun:
    run, prior = schema.run.c, schema.run_prior.c
    ends = select(func.max(run.id), func.max(run.seconds)).filter_by(domain_id=domain_id)
    run_id, seconds = connection.execute(ends).one()
    sizes = connection.execute(select(prior.prior_id, prior.reviews).filter_by(run_id=run_id))
    links = connection.execute(select(run.curated_links).filter_by(id=run_id)).scalar_one()
    return LastRun(dict(sizes.all()), links, seconds)
