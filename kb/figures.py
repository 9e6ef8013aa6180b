"""The reviews behind domains, topics and themes, and their counts, kept for quick listings."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields
from datetime import datetime, time, timedelta
from itertools import repeat
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, func, null, select

from kb import schema
from kb.rows import each_row, insert_rows
from lifelong.findings import RECENT_DAYS, Fact, Figures

if TYPE_CHECKING:
    from lifelong.mentions import Mentions

_FIGURES = [field.name for field in fields(Figures)]
_review, _mention, _topic = schema.review.c, schema.review_topic.c, schema.topic.c


def store_mentions(
    connection: Connection, domain_id: int, topics: Mapping[int, "Mentions"]
) -> None:
    """Replace a domain's mentions by those of each topic id."""
    connection.execute(schema.review_topic.delete().filter_by(domain_id=domain_id))
    for topic_id, found in topics.items():
        columns = (found.reviews, found.weights, found.main, found.typicality)
        rows = zip(repeat(domain_id), repeat(topic_id), *(column.data for column in columns))
        insert_rows(connection, schema.review_topic, rows)


def store_figures(
    connection: Connection,
    domain_id: int,
    topics: Mapping[int, Iterable[int]],
    themes: Mapping[int, Iterable[int]],
) -> None:
    """Count afresh, given the positions of the reviews that mention each topic and theme."""
    for table in (schema.domain_figure, schema.topic_figure, schema.theme_figure):
        connection.execute(table.delete().filter_by(domain_id=domain_id))
    latest = connection.scalar(select(func.max(_review.date)).filter_by(domain_id=domain_id))
    since = _start_of_recent(latest) if latest else None
    facts = _facts(connection, domain_id, since)
    by_theme = select(_topic.theme_id, func.sum(_topic.share)).filter_by(domain_id=domain_id)
    shares = dict(connection.execute(by_theme.group_by(_topic.theme_id)).all())

    def counts(positions: Iterable[int]) -> tuple[Any, ...]:
        return astuple(Figures.of(map(facts.__getitem__, positions)))

    topic_rows = ((domain_id, topic, *counts(own)) for topic, own in topics.items())
    theme_rows = ((theme, domain_id, shares[theme], *counts(own)) for theme, own in themes.items())
    insert_rows(connection, schema.domain_figure, [(domain_id, *counts(range(len(facts))), since)])
    insert_rows(connection, schema.topic_figure, topic_rows)
    insert_rows(connection, schema.theme_figure, theme_rows)


def load_figures(connection: Connection, domain_id: int) -> tuple[Figures, dict[int, Figures]]:
    """The stored figures of a domain, and of each of its topics."""
    whole = connection.execute(select(schema.domain_figure).filter_by(domain_id=domain_id)).one()
    rows = connection.execute(select(schema.topic_figure).filter_by(domain_id=domain_id))
    return as_figures(whole), {row.topic_id: as_figures(row) for row in rows}


def count_figures(
    connection: Connection, domain_id: int, since: datetime | None = None, start: int = 0
) -> tuple[Figures, dict[int, Figures]]:
    """Like `load_figures`, for the reviews from position `start`, and recent from `since`."""
    facts = _facts(connection, domain_id, since, start)
    mentions = select(_mention.position - start).where(
        _mention.domain_id == domain_id, _mention.position >= start
    )
    topics = connection.scalars(
        select(schema.topic_figure.c.topic_id).filter_by(domain_id=domain_id)
    )
    return Figures.of(facts), {
        topic: Figures.of(
            facts[i] for i in connection.scalars(mentions.where(_mention.topic_id == topic))
        )
        for topic in topics.all()
    }


def as_figures(row: Row[*tuple[Any, ...]]) -> Figures:
    """From a row that has the columns of one of the figure tables."""
    return Figures(*(getattr(row, name) for name in _FIGURES))


def _start_of_recent(latest: datetime) -> datetime:
    day = max(latest, datetime.min + timedelta(RECENT_DAYS))  # exports spell "never" as year 1
    return datetime.combine(day - timedelta(RECENT_DAYS - 1), time.min)


def _facts(
    connection: Connection, domain_id: int, since: datetime | None, start: int = 0
) -> list[Fact]:
    query = select(_review.rating, _review.date >= since if since else null())
    own = query.where(_review.domain_id == domain_id, _review.position >= start)
    shared: dict[Fact, Fact] = {}  # few are distinct, so a million reviews cost a pointer each
    rows = each_row(connection, own.order_by(_review.position))
    facts = ((rating, recent) for rating, recent in rows)
    return [shared.setdefault(fact, fact) for fact in facts]
