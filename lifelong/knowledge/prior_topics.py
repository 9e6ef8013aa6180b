"""Prior topics as the papers see them: the top words of other domains' topics.

P is the number of prior topics and L the number of word pairs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lifelong.arrays import Flags, Floats, Ints
from lifelong.cooccurrence import documents_holding
from lifelong.corpus import Corpus
from lifelong.knowledge.curated import barred_pairs
from lifelong.knowledge.records import Link, LinkKind, Match, PriorDomain
from lifelong.topics import Topics

Sparse: TypeAlias = Any
"""A SciPy sparse array, which has no type annotations."""

TOP_WORDS = 15
LEAST_SUPPORT = 4
"""The prior topics that must hold both words of a must-link."""
LESSON_WORDS, LESSON_WEIGHTS = "topic_lesson_words", "topic_lesson_weights"
"""In `Topics.state`: the top words of a domain's LDA stage, which others mine in their round 1."""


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
    def of(cls, priors: Sequence[PriorDomain], corpus: Corpus, first_round: bool = True) -> Self:
        words = len(corpus.vocabulary)
        blocks = [sparse.csr_array((0, words), dtype=np.float32)]
        for prior in priors:
            kept = first_round and LESSON_WORDS in prior.topics.state
            lesson = prior.topics.state if kept else lesson_of(prior.topics)
            top, weights = lesson[LESSON_WORDS], lesson[LESSON_WEIGHTS]
            here = corpus.ids_of([prior.topics.vocabulary[w] for w in top.ravel().tolist()])
            blocks.append(_distributions(here.reshape(top.shape), weights, words))
        domains = np.repeat(np.arange(len(priors)), [len(prior.topics) for prior in priors])
        rows = np.arange(len(domains)) - domains.searchsorted(domains)
        names = tuple(prior.name for prior in priors)
        return cls(names, domains, rows, sparse.vstack(blocks, format="csr"))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def holds(self) -> Sparse:
        """(P, V): 1 where the topic holds the word."""
        return (self.weights > 0).astype(np.int32).tocsc()

    def frequent_pairs(self) -> Ints:
        """(L, 2): the pairs of word ids that enough topics hold, the lower id first."""
        joint = sparse.triu(self.holds.T @ self.holds, k=1, format="coo")
        frequent = joint.data >= LEAST_SUPPORT
        return np.stack([joint.row[frequent], joint.col[frequent]], axis=1)

    def holding(self, pairs: Ints) -> Sparse:
        """(P, L): 1 where the topic holds both words."""
        return self.holds[:, pairs[:, 0]].multiply(self.holds[:, pairs[:, 1]])

    def by_domain(self, by_topic: Sparse) -> Flags:
        """(domains, columns): whether any of a domain's topics has the column set."""
        found: Flags = (grouping(self.domains, len(self.names)) @ by_topic).toarray() > 0
        return found

    def named(self, flags: Flags) -> tuple[str, ...]:
        return tuple(compress(self.names, flags.tolist()))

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


def lesson_of(topics: Topics) -> dict[str, NDArray[Any]]:
    """Each topic's top word ids and their weights."""
    top = top_ids(topics.topic_word.T)
    return {LESSON_WORDS: top, LESSON_WEIGHTS: np.take_along_axis(topics.topic_word, top, axis=1)}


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
    if not len(pairs):
        return np.empty(0)
    held = documents_holding(corpus, pairs) + np.float64(1)
    ratios = held[:, 0, 1] * np.count_nonzero(corpus.lengths) / held[:, 0, 0] / held[:, 1, 1]
    strengths: Floats = np.maximum(np.log(ratios), 0)
    return strengths


def allowed(pairs: Ints, kind: LinkKind, corpus: Corpus, curated: Iterable[Link]) -> Ints:
    """The pairs, less those that a person struck out or linked the other way."""
    barred = {tuple(sorted(pair)) for pair in barred_pairs(curated, kind, corpus)}
    return pairs.compress([tuple(pair) not in barred for pair in pairs.tolist()], axis=0)


def spelled(pair: Ints, corpus: Corpus) -> tuple[str, str]:
    first, second = sorted(corpus.vocabulary[w] for w in pair)
    return first, second


def _distributions(ids: Ints, weights: Floats, words: int) -> Sparse:
    """Sparse rows that sum to one, without the ids that are -1."""
    known = (ids >= 0) & (weights > 0)
    weights = weights / np.maximum((weights * known).sum(axis=1, keepdims=True), 1e-30)
    starts = np.concatenate([[0], known.sum(axis=1).cumsum()])
    return sparse.csr_array((weights[known], ids[known], starts), (len(ids), words))
