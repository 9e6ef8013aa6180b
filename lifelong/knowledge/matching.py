"""The papers' ways of giving each prior topic to a current one.

A matcher takes the (P, V) prior and (K, V) current topics, and returns each prior topic's cluster:
the row of a current topic, or -1.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import hellinger
from lifelong.knowledge.prior_topics import TOP_WORDS, Sparse
from lifelong.knowledge.records import PriorDomain, WordVectors
from lifelong.knowledge.vectors import unit_rows
from lifelong.topics import Topics

Matcher: TypeAlias = Callable[[Sparse, Sparse], Ints]

MAX_DIVERGENCE = 7.0
MAX_DISTANCE = 0.8
"""θ₁, between topics and between domains."""
LEAST_SIMILARITY = 100.0
"""θ₂, for the cosines of two topics' 15 × 15 word pairs, summed."""
MAX_DOMAINS = 10
_MISSING = 1e-6
"""The probability of a word that a topic's top words lack."""


def divergences(priors: Sparse, current: Sparse) -> Floats:
    """(P, K): the mean of the two KL divergences.

    That is Σ (p - q)(ln p - ln q) / 2. With logarithms taken from `_MISSING`, it is sparse.
    """
    log_priors, log_current = priors.copy(), current.copy()
    for logs in (log_priors, log_current):
        logs.data = np.log(logs.data / _MISSING)
    own = priors.multiply(log_priors).sum(axis=1)[:, None] + current.multiply(log_current).sum(1)
    halved: Floats = (own - priors @ log_current.T.toarray() - log_priors @ current.T.toarray()) / 2
    return halved


def by_divergence(priors: Sparse, current: Sparse) -> Ints:
    """LTM's matcher. A prior topic that has none of the domain's words is near to nothing."""
    clusters = _nearest(divergences(priors, current), MAX_DIVERGENCE)
    return np.where(np.diff(priors.indptr) > 0, clusters, -1)


def by_distance(priors: Sparse, current: Sparse) -> Ints:
    """HD-LTM's matcher."""
    overlap = priors.sqrt() @ current.sqrt().T.toarray()
    return _nearest(np.sqrt(np.maximum(1 - overlap, 0)), MAX_DISTANCE)


def by_distance_and_vectors(vectors: WordVectors | None, corpus: Corpus) -> Matcher:
    """HW-LTM's matcher. Where either topic has no word with a vector, distance alone decides.

    Cosines shrink as vectors are trained longer, until no pair of topics reaches θ₂. So the
    threshold falls to the median of the matches where that is lower.
    """
    if vectors is None:
        return by_distance
    ids = corpus.ids_of(vectors.words)
    units = np.zeros((len(corpus.vocabulary), vectors.matrix.shape[1]), np.float32)
    units[ids[ids >= 0]] = unit_rows(vectors.matrix)[ids >= 0]
    has_vector = units.any(axis=1).astype(np.float32)

    def match(priors: Sparse, current: Sparse) -> Ints:
        clusters = by_distance(priors, current)
        theirs, ours = priors.sign(), current.sign()
        pairs = (theirs @ has_vector) * (ours @ has_vector)[clusters]
        at = np.flatnonzero((clusters >= 0) & (pairs > 0))
        if len(at):
            cosines = np.einsum("pd,pd->p", theirs[at] @ units, (ours @ units)[clusters[at]])
            sums = cosines * TOP_WORDS**2 / pairs[at]
            clusters[at[sums < min(LEAST_SIMILARITY, np.median(sums))]] = -1
        return clusters

    return match


def domain_distance(prior: Topics, corpus: Corpus, urn: Floats) -> float:
    """The mean Hellinger distance from a topic to its nearest in the other domain, both ways."""
    far = hellinger(prior.onto(corpus).topic_word, (urn / urn.sum(axis=0)).T)
    return float(far.min(axis=0).mean() + far.min(axis=1).mean()) / 2


def near_domains(priors: Sequence[PriorDomain], corpus: Corpus, urn: Floats) -> list[PriorDomain]:
    """HD-LTM's choice, in the order given: the nearest few of the domains within θ₁."""
    far = np.array([domain_distance(prior.topics, corpus, urn) for prior in priors])
    nearest = np.argsort(far, kind="stable")[:MAX_DOMAINS]
    return [priors[at] for at in np.sort(nearest) if far[at] <= MAX_DISTANCE]


def _nearest(far: Floats, limit: float) -> Ints:
    return np.where(far.min(axis=1) <= limit, far.argmin(axis=1), -1)
