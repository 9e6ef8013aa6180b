"""The papers' ways of giving each prior topic to a current one.

A matcher takes the (P, V) prior and (K, V) current topics, and returns each prior topic's cluster:
the row of a current topic, or -1.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.prior_topics import TOP_WORDS, PriorTopics, Sparse
from lifelong.knowledge.records import WordVectors
from lifelong.knowledge.vectors import unit_rows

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


def distances(priors: Sparse, current: Sparse) -> Floats:
    """(P, K): Hellinger distances."""
    found: Floats = np.sqrt(np.maximum(1 - priors.sqrt() @ current.sqrt().T.toarray(), 0))
    return found


def by_divergence(priors: Sparse, current: Sparse) -> Ints:
    """LTM's matcher. A prior topic that has none of the domain's words is near to nothing."""
    clusters = _nearest(divergences(priors, current), MAX_DIVERGENCE)
    return np.where(np.diff(priors.indptr) > 0, clusters, -1)


def by_distance(priors: Sparse, current: Sparse) -> Ints:
    """HD-LTM's matcher."""
    return _nearest(distances(priors, current), MAX_DISTANCE)


def by_distance_and_vectors(vectors: WordVectors | None, corpus: Corpus) -> Matcher:
    """HW-LTM's matcher. Where either topic has no word with a vector, distance alone decides."""
    if vectors is None:
        return by_distance
    ids = corpus.ids_of(vectors.words)
    units = np.zeros((len(corpus.vocabulary), vectors.matrix.shape[1]), np.float32)
    units[ids[ids >= 0]] = unit_rows(vectors.matrix)[ids >= 0]
    has_vector = units.any(axis=1).astype(np.float32)

    def match(priors: Sparse, current: Sparse) -> Ints:
        clusters = by_distance(priors, current)
        at = np.flatnonzero(clusters >= 0)
        theirs, ours = priors[at].sign(), current.sign()
        cosines = np.einsum("pd,pd->p", theirs @ units, (ours @ units)[clusters[at]])
        pairs = (theirs @ has_vector) * (ours @ has_vector)[clusters[at]]
        clusters[at[cosines * TOP_WORDS**2 < LEAST_SIMILARITY * pairs]] = -1
        return clusters

    return match


def domain_distances(priors: PriorTopics, current: Sparse) -> Floats:
    """(domains,): the mean distance from a topic to its nearest in the other domain, both ways."""
    borders = np.flatnonzero(np.diff(priors.domains)) + 1
    blocks = np.split(distances(priors.weights, current), borders)
    return np.array([(far.min(axis=0).mean() + far.min(axis=1).mean()) / 2 for far in blocks])


def near_domains(priors: PriorTopics, current: Sparse) -> PriorTopics:
    """HD-LTM's choice: the nearest few of the domains within θ₁."""
    far = domain_distances(priors, current)
    nearest = np.argsort(far, kind="stable")[:MAX_DOMAINS]
    return priors.keep_domains(nearest[far[nearest] <= MAX_DISTANCE])


def _nearest(far: Floats, limit: float) -> Ints:
    return np.where(far.min(axis=1) <= limit, far.argmin(axis=1), -1)
