"""Counting the reviews behind domains, topics and themes, and keeping the counts for listings."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from datetime import datetime, time, timedelta
from itertools import repeat
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Connection, Row, Select, case, false, func, select

from kb import schema
from kb.rows import insert_rows
from lifelong.findings import RECENT_DAYS, Figures

if TYPE_CHECKING:
    from lifelong.mentions import Mentions

_review, _mention, _topic = schema.review.c, schema.review_topic.c, schema.topic.c


def store_mentions(
    connection: Connection, domain_id: int, topics: Iterable[tuple[int, "Mentions"]]
) -> None:
    """Replace a domain's mentions by those of each topic id."""
    connection.execute(schema.review_topic.delete().filter_by(domain_id=domain_id))
    for topic_id, found in topics:
        columns = (found.reviews, found.weights, found.main, found.typicality)
        rows = zip(repeat(domain_id), repeat(topic_id), *(column.tolist() for column in columns))
        insert_rows(connection, schema.review_topic, rows)


def store_figures(connection: Connection, domain_id: int) -> None:
    """Count afresh, once a domain's mentions are stored and its topics have their themes."""
    for table in (schema.domain_figure, schema.topic_figure, schema.theme_figure):
        connection.execute(table.delete().filter_by(domain_id=domain_id))
    latest = connection.scalar(select(func.max(_review.date)).filter_by(domain_id=domain_id))
    since = _start_of_recent(latest) if latest else None
    whole = count_domain(connection, domain_id, since)
    insert_rows(connection, schema.domain_figure, [(domain_id, *astuple(whole), since)])

    live = select(_topic.id, _topic.theme_id, _topic.share).where(
        _topic.domain_id == domain_id, _topic.model_row.is_not(None)
    )
    themes: dict[int, dict[int, float]] = {}
    for topic_id, theme_id, share in connection.execute(live.order_by(_topic.id)):
        themes.setdefault(theme_id, {})[topic_id] = share
    topic_rows, theme_rows = [], []
    for theme_id, shares in themes.items():
        for topic_id in shares:
            figures = count_mentions(connection, domain_id, [topic_id], since)
            topic_rows.append((domain_id, topic_id, *astuple(figures)))
        if len(shares) > 1:
            figures = count_mentions(connection, domain_id, list(shares), since)
        theme_rows.append((theme_id, domain_id, sum(shares.values()), *astuple(figures)))
    insert_rows(connection, schema.topic_figure, topic_rows)
    insert_rows(connection, schema.theme_figure, theme_rows)


def count_domain(
    connection: Connection, domain_id: int, since: datetime | None = None, start: int = 0
) -> Figures:
    """Over the reviews from position `start` on. Those dated from `since` are the recent ones."""
    return _figures(connection, _counts(domain_id, since).where(_review.position >= start))


def count_mentions(
    connection: Connection,
    domain_id: int,
    topic_ids: Sequence[int],
    since: datetime | None = None,
    start: int = 0,
) -> Figures:
    """Like `count_domain`, over the reviews that mention any of the topics."""
    mentioning = select(_mention.position).where(
        _mention.domain_id == domain_id,
        _mention.topic_id.in_(topic_ids),
        _mention.position >= start,
    )
    return _figures(connection, _counts(domain_id, since).where(_review.position.in_(mentioning)))


def topic_figures(connection: Connection, domain_id: int) -> dict[int, Figures]:
    """The stored figures of each current topic."""
    rows = connection.execute(select(schema.topic_figure).filter_by(domain_id=domain_id))
    return {row.topic_id: stored_figures(row) for row in rows}


def stored_figures(row: Row[*tuple[Any, ...]]) -> Figures:
    """From a row that has the columns of one of the figure tables."""
    return Figures(*(getattr(row, field.name) for field in fields(Figures)))


def _start_of_recent(latest: datetime) -> datetime:
    day = max(latest, datetime.min + timedelta(RECENT_DAYS))  # exports spell "never" as year 1
    return datetime.combine(day - timedelta(RECENT_DAYS - 1), time.min)


def _counts(domain_id: int, since: datetime | None) -> Select[*tuple[Any, ...]]:
    def how_many(condition: ColumnElement[bool]) -> ColumnElement[int]:
        return func.count(case((condition, 1)))

    return select(
        func.count(),
        func.count(_review.rating),
        func.avg(_review.rating),
        func.avg(_review.rating * _review.rating),
        how_many(_review.date >= since if since else false()),
        how_many(_review.date < since if since else false()),
    ).where(_review.domain_id == domain_id)


def _figures(connection: Connection, counts: Select[*tuple[Any, ...]]) -> Figures:
    reviews, rated, mean, mean_square, recent, earlier = connection.execute(counts).one()
    variance = max(mean_square - mean**2, 0.0) if rated else None
    return Figures(reviews, rated, mean, variance, recent, earlier)
