"""Storing reviews, each once."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Protocol

from sqlalchemy import Connection, Table, bindparam, select

from kb import schema
from kb.rows import each_row, insert_rows


class Review(Protocol):
    """All that is kept of a record."""

    @property
    def key(self) -> bytes: ...
    @property
    def id(self) -> str | None: ...
    @property
    def rating(self) -> float | None: ...
    @property
    def date(self) -> datetime | None: ...
    @property
    def product(self) -> str | None: ...
    @property
    def text(self) -> str: ...


def review_keys(connection: Connection, domain_id: int) -> set[bytes]:
    query = select(schema.review.c.key).filter_by(domain_id=domain_id)
    return {key for (key,) in each_row(connection, query)}


def review_texts(connection: Connection, domain_id: int) -> Iterator[tuple[bytes, str]]:
    """Each key and text, in the order of the reviews' positions."""
    review = schema.review.c
    query = select(review.key, review.text).filter_by(domain_id=domain_id)
    return ((key, text) for key, text in each_row(connection, query.order_by(review.position)))


def append_reviews(
    connection: Connection, domain_id: int, first: int, reviews: Iterable[Review]
) -> None:
    _insert(connection, schema.review, domain_id, first, reviews)


def rewrite_reviews(connection: Connection, domain_id: int, texts: Mapping[int, str]) -> None:
    """Replace the texts at some positions, as when a buyer has followed up."""
    if texts:
        update = schema.review.update().filter_by(domain_id=domain_id, position=bindparam("at"))
        connection.execute(update, [{"at": at, "text": text} for at, text in texts.items()])


def waiting_domains(connection: Connection) -> set[str]:
    return set(connection.scalars(select(schema.waiting_review.c.domain).distinct()))


def waiting_reviews(connection: Connection, domain: str) -> list[dict[str, Any]]:
    """The reviews kept for a category that was too small to learn, as their fields."""
    table = schema.waiting_review
    query = select(*table.c[2:]).filter_by(domain=domain).order_by(table.c.position)
    return [dict(row) for row in connection.execute(query).mappings()]


def set_waiting(connection: Connection, domain: str, reviews: Iterable[Review]) -> None:
    connection.execute(schema.waiting_review.delete().filter_by(domain=domain))
    _insert(connection, schema.waiting_review, domain, 0, reviews)


def forgotten_keys(connection: Connection, domain: str) -> set[bytes]:
    return set(connection.scalars(select(schema.forgotten_review.c.key).filter_by(domain=domain)))


def _insert(
    connection: Connection, table: Table, domain: int | str, first: int, reviews: Iterable[Review]
) -> None:
    rows = (
        (domain, position, r.key, r.id, r.rating, r.date, r.product, r.text)
        for position, r in enumerate(reviews, first)
    )
    insert_rows(connection, table, rows)
