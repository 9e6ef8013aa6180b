"""Where a topic's knowledge came from."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from kb import schema
from kb.database import KnowledgeBase
from kb.labels import shown_label
from kb.queries.links import WordLink, read_links
from kb.queries.topics import Topic, find_topic, read_topics


@dataclass(frozen=True)
class Prior:
    domain: str
    distance: float
    """Hellinger distance when the domain was learned."""
    reviews: int
    """Its size at that time."""


@dataclass(frozen=True)
class PriorTopic:
    domain: str
    topic: int
    label: str
    distance: float


@dataclass(frozen=True)
class Why:
    domain: str
    topic: int
    label: str
    words: list[str]
    priors: list[Prior]
    """The domains that the latest run drew on, nearest first."""
    matches: list[PriorTopic]
    """Their topics that shaped this one, nearest first."""
    links: list[WordLink]
    """The mined links that bear on it, and a person's links on its words."""
    rejected: list[WordLink]
    """The links that the domain's own text contradicted or a person struck out."""


def why(kb: KnowledgeBase, domain: str, topic: int | str) -> Why:
    """The prior domains, topics and links that shaped a topic, and the links that were rejected."""
    with kb.read() as connection:
        stored, topic_id = find_topic(connection, domain, topic)
        found = next(t for t in read_topics(connection, stored.id) if t.id == topic_id)
        return read_why(connection, stored.id, domain, found)


def read_why(connection: Connection, domain_id: int, domain: str, topic: Topic) -> Why:
    used, rejected = (
        read_links(connection, domain_id, words=topic.words, topic_id=topic.id, accepted=accepted)
        for accepted in (True, False)
    )
    priors, matches = _priors(connection, domain_id), _matches(connection, domain_id, topic.id)
    return Why(domain, topic.id, topic.label, topic.words, priors, matches, used, rejected)


def _priors(connection: Connection, domain_id: int) -> list[Prior]:
    prior, model, other = schema.run_prior.c, schema.model.c, schema.domain.c
    query = select(other.name, prior.distance, prior.reviews).where(
        model.domain_id == domain_id,
        prior.run_id == model.run_id,
        prior.prior_id == other.id,
        prior.helped,
    )
    return [Prior(*row) for row in connection.execute(query.order_by(prior.distance, other.id))]


def _matches(connection: Connection, domain_id: int, topic_id: int) -> list[PriorTopic]:
    match, topic, other = schema.topic_match.c, schema.topic.c, schema.domain.c
    query = select(other.name, topic.id, shown_label, match.distance).where(
        match.domain_id == domain_id,
        match.topic_id == topic_id,
        match.prior_id == other.id,
        match.prior_id == topic.domain_id,
        match.prior_topic_id == topic.id,
    )
    rows = connection.execute(query.order_by(match.distance, other.id, topic.id))
    return [PriorTopic(*row) for row in rows]
