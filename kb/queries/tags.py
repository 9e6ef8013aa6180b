"""The keyphrases that a domain's reviews have been tagged with."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from kb import schema

_tag, _review = schema.review_tag.c, schema.review.c


@dataclass(frozen=True)
class Tag:
    phrase: str
    reviews: int
    rated: int
    rating: float | None


def commonest_tags(connection: Connection, domain_id: int, limit: int) -> list[Tag]:
    query = (
        select(_tag.phrase, func.count(), func.count(_review.rating), func.avg(_review.rating))
        .where(_tag.domain_id == domain_id)
        .where(_review.domain_id == domain_id, _review.position == _tag.position)
        .group_by(_tag.phrase)
        .order_by(func.count().desc(), _tag.phrase)
    )
    return [Tag(*row) for row in connection.execute(query.limit(limit))]
