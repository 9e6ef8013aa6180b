"""All that a wave needs of the knowledge base, read at once so that no transaction stays open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kb.domains import StoredDomain, signatures, stored_domains
from kb.learned import curated_links
from kb.models import load_corpus, load_topics, topic_ids
from kb.vectors import load_vectors, vector_set
from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import distances
from lifelong.knowledge.records import Link, WordVectors
from lifelong.learners.priors import choose_priors, uses_vectors
from lifelong.topics import Topics
from pipelines.tasks.pending import Pending
from pipelines.vectors import Training, due, training_on

if TYPE_CHECKING:
    from sqlalchemy import Connection

PRIOR_TOKENS = 1_000_000
"""A prior domain with more is thinned to this, which is more than any learner reads of it."""


@dataclass(frozen=True, eq=False)
class Prior:
    """What a domain has to teach."""

    corpus: Corpus
    topics: Topics
    reviews: int
    topic_ids: Sequence[int] | None
    """None for the draft of a domain that is new in this wave."""


@dataclass(frozen=True, eq=False)
class Seat:
    """One domain's place in a wave."""

    pending: Pending
    priors: Mapping[str, float]
    """Name -> distance, nearest first."""
    previous: Topics | None
    curated: tuple[Link, ...]


@dataclass(frozen=True, eq=False)
class Snapshot:
    seats: Sequence[Seat]
    priors: Mapping[str, Prior]
    """Of the stored domains that were chosen as priors. No other is loaded."""
    vectors: WordVectors | Training | None
    """The stored vectors of the wave's words or, if new ones are due, the text to train on."""


def take_snapshot(connection: "Connection", members: Sequence[Pending]) -> Snapshot:
    """Choose each member's priors among the stored domains and the wave's new ones."""
    stored = stored_domains(connection)
    candidates = {member.name: member.signature for member in members} | signatures(connection)
    seats = [_seat(connection, member, candidates) for member in members]
    chosen = {name for seat in seats for name in seat.priors}
    priors = {name: _prior(connection, stored[name]) for name in sorted(chosen & stored.keys())}
    return Snapshot(seats, priors, _vectors(connection, stored, members))


def _seat(connection: "Connection", member: Pending, candidates: Mapping[str, bytes]) -> Seat:
    far, stored = distances(member.signature, candidates), member.intake.stored
    return Seat(
        member,
        choose_priors(member.intake.settings, far, member.name),
        load_topics(connection, stored.id) if stored else None,
        curated_links(connection, stored.id if stored else None),
    )


def _prior(connection: "Connection", domain: StoredDomain) -> Prior:
    topics = load_topics(connection, domain.id)
    corpus = load_corpus(connection, domain.id, PRIOR_TOKENS).onto(topics.vocabulary)
    return Prior(corpus, topics, domain.reviews, topic_ids(connection, domain.id))


def _vectors(
    connection: "Connection", stored: Mapping[str, StoredDomain], members: Sequence[Pending]
) -> WordVectors | Training | None:
    users = [member for member in members if uses_vectors(member.intake.settings)]
    if not users:
        return None
    tokens = {name: domain.tokens for name, domain in stored.items()}
    tokens |= {member.name: member.unpruned.tokens for member in members}
    if due(vector_set(connection), tokens):
        fresh = {member.name: member.corpus for member in members}
        return training_on(connection, stored, fresh, sum(tokens.values()))
    return load_vectors(connection, sorted({w for user in users for w in user.corpus.vocabulary}))
