"""The reviews behind a topic."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Date, Select, func, select

from kb import schema
from kb.database import KnowledgeBase
from kb.queries.topics import find_topic
from kb.rows import each_row

_POSITIONS_A_QUERY = 10_000
_review, _mention, _tag = schema.review.c, schema.review_topic.c, schema.review_tag.c
_mentions = schema.review_topic.join(
    schema.review,
    (_review.domain_id == _mention.domain_id) & (_review.position == _mention.position),
)


@dataclass(frozen=True)
class TopicReview:
    review: int
    """Its lasting number within the domain, from 0."""
    id: str | None
    """The id that its export gave it."""
    rating: float | None
    date: datetime | None
    product: str | None
    weight: float
    """The topic's share of the review."""
    text: str
    tags: list[str]
    """Its keyphrases, best first, if the domain has been tagged."""


class ReviewWithTopics(NamedTuple):
    review: int
    id: str | None
    rating: float | None
    date: datetime | None
    product: str | None
    text: str
    topics: dict[int, float]
    """The id and weight of each topic that it mentions, heaviest first."""


def reviews(
    kb: KnowledgeBase,
    domain: str,
    topic: int | str,
    *,
    limit: int | None = None,
    min_rating: float | None = None,
    max_rating: float | None = None,
    since: date | None = None,
    until: date | None = None,
    product: str | None = None,
    tag: str | None = None,
) -> list[TopicReview]:
    """The reviews that mention a topic, the most typical first.

    Every bound is inclusive. `product` is any part of the product's name, and `tag` a keyphrase.
    """
    with kb.read() as connection:
        stored, topic_id = find_topic(connection, domain, topic)
        query = _typical(stored.id, topic_id).limit(limit)
        if min_rating is not None:
            query = query.where(_review.rating >= min_rating)
        if max_rating is not None:
            query = query.where(_review.rating <= max_rating)
        if since:
            query = query.where(_review.date >= datetime.combine(since, time.min))
        if until:
            query = query.where(_review.date <= datetime.combine(until, time.max))
        if product:
            query = query.where(_review.product.icontains(product, autoescape=True))
        if tag:
            tagged = select(_tag.position).filter_by(domain_id=stored.id, phrase=tag)
            query = query.where(_review.position.in_(tagged))
        return _with_tags(connection, stored.id, query)


def read_reviews(
    connection: Connection, domain_id: int, topic_id: int, limit: int
) -> list[TopicReview]:
    return _with_tags(connection, domain_id, _typical(domain_id, topic_id).limit(limit))


def reviews_with_topics(connection: Connection, domain_id: int) -> Iterator[ReviewWithTopics]:
    """Every review of a domain, in order."""
    mentions = select(*_mention["position", "topic_id", "weight"]).filter_by(domain_id=domain_id)
    mentions = mentions.order_by(_mention.position, _mention.main.desc(), _mention.weight.desc())
    groups = groupby(each_row(connection, mentions), key=itemgetter(0))
    position, group = next(groups, (-1, ()))
    query = select(*_review["position", "id", "rating", "date", "product", "text"])
    for row in each_row(
        connection, query.filter_by(domain_id=domain_id).order_by(_review.position)
    ):
        topics = {}
        if row[0] == position:
            topics = {topic_id: weight for _, topic_id, weight in group}
            position, group = next(groups, (-1, ()))
        yield ReviewWithTopics._make((*row, topics))


def reviews_by_day(
    connection: Connection, domain_id: int
) -> tuple[dict[date, int], dict[int, dict[date, int]]]:
    """A domain's reviews on each day, and by topic id those that mention the topic."""
    day = func.date(_review.date, type_=Date)
    dated = select(day, func.count()).where(_review.domain_id == domain_id, day.is_not(None))
    everything = dict(connection.execute(dated.group_by(day)).all())
    by_topic = dated.add_columns(_mention.topic_id).select_from(_mentions)
    mentions: dict[int, dict[date, int]] = {}
    if everything:
        for when, count, topic_id in connection.execute(by_topic.group_by(_mention.topic_id, day)):
            mentions.setdefault(topic_id, {})[when] = count
    return everything, mentions


def _typical(domain_id: int, topic_id: int) -> Select[*tuple[Any, ...]]:
    return (
        select(*_review["position", "id", "rating", "date", "product"], _mention.weight)
        .add_columns(_review.text)
        .select_from(_mentions)
        .where(_mention.domain_id == domain_id, _mention.topic_id == topic_id)
        .order_by(_mention.typicality.desc(), _mention.position)
    )


def _with_tags(
    connection: Connection, domain_id: int, query: Select[*tuple[Any, ...]]
) -> list[TopicReview]:
    found = {
        position: TopicReview(position, review_id, rating, day, product, weight, text, tags=[])
        for position, review_id, rating, day, product, weight, text in connection.execute(query)
    }
    tags = select(_tag.position, _tag.phrase).filter_by(domain_id=domain_id).order_by(_tag.rank)
    if len(found) <= _POSITIONS_A_QUERY:
        tags = tags.where(_tag.position.in_(list(found)))
    for position, phrase in connection.execute(tags):
        if position in found:
            found[position].tags.append(phrase)
    return list(found.values())
