"""Topics' labels, and the reviews that automatic ones take their wording from."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from kb import schema

shown_label = func.coalesce(schema.topic.c.curated_label, schema.topic.c.label)
"""A person's label outranks the automatic one."""


def texts_at(connection: Connection, domain_id: int, positions: Collection[int]) -> dict[int, str]:
    review = schema.review.c
    query = select(review.position, review.text).filter_by(domain_id=domain_id)
    return dict(connection.execute(query.where(review.position.in_(positions))).all())


def store_label(connection: Connection, domain_id: int, topic_id: int, label: str) -> None:
    topic = schema.topic.update().filter_by(domain_id=domain_id, id=topic_id)
    connection.execute(topic.values(label=label))
