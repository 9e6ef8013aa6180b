"""The stored domains, and which of them are alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, func, select

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import find_domain


@dataclass(frozen=True)
class Domain:
    name: str
    reviews: int
    topics: int
    rated: int
    """Reviews that have a rating."""
    rating: float | None
    """Their mean rating."""
    recent_since: datetime | None
    """The start of the recent period: the last 90 days of the domain's reviews."""
    recent: int
    """Reviews dated since then."""
    earlier: int
    """Reviews dated before then."""
    model: str
    learned: datetime
    """When it was last learned, in UTC."""


@dataclass(frozen=True)
class NearDomain:
    domain: str
    distance: float
    """Hellinger distance: 0 for the same word frequencies, 1 for no word in common."""
    reviews: int


def domains(kb: KnowledgeBase) -> list[Domain]:
    """Every domain, in name order. A knowledge base that does not exist yet has none."""
    with kb.read(missing_ok=True) as connection:
        return read_domains(connection)


def near(kb: KnowledgeBase, domain: str) -> list[NearDomain]:
    """The other domains, nearest first."""
    with kb.read() as connection:
        return read_near(connection, find_domain(connection, domain).id)


def read_domains(connection: Connection) -> list[Domain]:
    domain, figure, run = schema.domain.c, schema.domain_figure.c, schema.run.c
    query = (
        select(
            domain.name,
            domain.reviews,
            select(func.count()).where(schema.topic_figure.c.domain_id == domain.id).label(None),
            figure.rated,
            figure.rating,
            figure.recent_since,
            figure.recent,
            figure.earlier,
            domain.settings["model"].as_string(),
            run.finished,
        )
        .join_from(schema.domain, schema.domain_figure)
        .join(schema.model, schema.model.c.domain_id == domain.id)
        .join(schema.run, run.id == schema.model.c.run_id)
    )
    rows: Iterable[Sequence[Any]] = connection.execute(query)
    return sorted((Domain(*row) for row in rows), key=lambda found: found.name)


def read_near(connection: Connection, domain_id: int) -> list[NearDomain]:
    other, pair = schema.domain.c, schema.domain_distance.c
    query = select(other.name, pair.distance, other.reviews).where(
        pair.domain_id == domain_id, pair.other_id == other.id
    )
    found = (NearDomain(*row) for row in connection.execute(query))
    return sorted(found, key=lambda near: (near.distance, near.domain))
