"""Prior topics as the papers see them: the top words of other domains' topics.

P is the number of prior topics and L the number of word pairs.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from scipy import sparse

from lifelong.arrays import Flags, Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.records import Link, LinkKind, Match, PriorDomain
from lifelong.metrics.pairs import document_counts

Sparse: TypeAlias = Any
"""A SciPy sparse array, which has no type annotations."""

TOP_WORDS = 15
LEAST_SUPPORT = 4
"""The prior topics that must hold both words of a must-link."""


@dataclass(frozen=True, eq=False)
class PriorTopics:
    names: tuple[str, ...]
    """The domains, nearest first."""
    domains: Ints
    """(P,): each topic's domain, as an index into `names`."""
    rows: Ints
    """(P,): each topic's row in its domain."""
    weights: Sparse
    """(P, V): the top words that the current domain has, renormalised."""

    @classmethod
    def of(cls, priors: Sequence[PriorDomain], corpus: Corpus) -> Self:
        blocks = []
        for prior in priors:
            top = prior.topics.top_ids(TOP_WORDS)
            here = corpus.ids_of([prior.topics.vocabulary[w] for w in top.ravel()])
            weights = np.take_along_axis(prior.topics.topic_word, top, axis=1)
            blocks.append(_distributions(here.reshape(top.shape), weights, len(corpus.vocabulary)))
        sizes = [len(prior.topics) for prior in priors]
        return cls(
            tuple(prior.name for prior in priors),
            np.repeat(np.arange(len(priors)), sizes),
            np.concatenate([np.arange(size) for size in sizes]),
            sparse.vstack(blocks, format="csr"),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def holds(self) -> Sparse:
        """(P, V): 1 where the topic holds the word."""
        return (self.weights > 0).astype(np.int32).tocsc()

    def keep_domains(self, kept: Ints) -> "PriorTopics":
        """Only the topics of the given domains. The others keep their place in `names`."""
        at = np.flatnonzero(np.isin(self.domains, kept))
        return PriorTopics(self.names, self.domains[at], self.rows[at], self.weights[at])

    def frequent_pairs(self) -> Ints:
        """(L, 2): the pairs of word ids that enough topics hold, the lower id first."""
        joint = sparse.triu(self.holds.T @ self.holds, k=1, format="coo")
        return np.stack([joint.row, joint.col], axis=1)[joint.data >= LEAST_SUPPORT]

    def holding(self, pairs: Ints) -> Sparse:
        """(P, L): 1 where the topic holds both words."""
        return self.holds[:, pairs[:, 0]].multiply(self.holds[:, pairs[:, 1]])

    def by_domain(self, by_topic: Sparse) -> Flags:
        """(domains, columns): whether any of a domain's topics has the column set."""
        found: Flags = (grouping(self.domains, len(self.names)) @ by_topic).toarray() > 0
        return found

    def named(self, flags: Flags) -> tuple[str, ...]:
        return tuple(self.names[domain] for domain in np.flatnonzero(flags))

    def matches(self, clusters: Ints, current: Sparse) -> tuple[Match, ...]:
        """A record for each prior topic that has a cluster, with their Hellinger distance."""
        at = np.flatnonzero(clusters >= 0)
        overlap = self.weights[at].multiply(current[clusters[at]]).sqrt().sum(axis=1)
        distances = np.sqrt(np.maximum(1 - overlap, 0)).tolist()
        return tuple(
            Match(int(clusters[p]), self.names[self.domains[p]], int(self.rows[p]), distance)
            for p, distance in zip(at, distances, strict=True)
        )


def top_ids(urn: Floats) -> Ints:
    """(K, at most 15): each topic's heaviest words in a (V, K) urn, in no order."""
    count = min(TOP_WORDS, len(urn))
    return np.argpartition(np.ascontiguousarray(urn.T), -count, axis=1)[:, -count:]


def current_topics(urn: Floats) -> Sparse:
    """(K, V): each topic's top words in a (V, K) urn, renormalised."""
    top = top_ids(urn)
    return _distributions(top, np.take_along_axis(urn.T, top, axis=1), len(urn))


def grouping(groups: Ints, count: int) -> Sparse:
    """(count, items): 1 where the item is in the group. An item of group -1 is in none."""
    items = np.flatnonzero(groups >= 0)
    cells = (np.ones(len(items), np.int32), (groups[items], items))
    return sparse.csr_array(cells, (count, len(groups)))


def link_strengths(corpus: Corpus, pairs: Ints) -> Floats:
    """(L,): each pair's PMI in the domain's documents, or 0 where the domain rejects the pair."""
    first, second, both, documents = document_counts(corpus, pairs[:, 0], pairs[:, 1])
    return np.maximum(np.log((both + 1.0) * documents / (first + 1.0) / (second + 1.0)), 0)


def allowed(pairs: Ints, kind: LinkKind, corpus: Corpus, curated: Iterable[Link]) -> Ints:
    """The pairs, less those that a person struck out or linked the other way."""
    barred: Collection[tuple[int, ...]] = {
        tuple(sorted(corpus.ids_of(link.words).tolist()))
        for link in curated
        if (link.kind == kind) != link.accepted
    }
    return pairs[np.array([tuple(pair) not in barred for pair in pairs.tolist()], bool)]


def spelled(pair: Ints, corpus: Corpus) -> tuple[str, str]:
    first, second = sorted(corpus.vocabulary[w] for w in pair)
    return first, second


def _distributions(ids: Ints, weights: Floats, words: int) -> Sparse:
    """Sparse rows that sum to one, without the ids that are -1."""
    known = (ids >= 0) & (weights > 0)
    weights = weights / np.maximum((weights * known).sum(axis=1, keepdims=True), 1e-30)
    starts = np.concatenate([[0], known.sum(axis=1).cumsum()])
    return sparse.csr_array((weights[known], ids[known], starts), (len(ids), words))
