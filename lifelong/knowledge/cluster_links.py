"""LTM's must-links: the pairs of words that are frequent in a cluster of prior topics."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.prior_topics import (
    LEAST_SUPPORT,
    PriorTopics,
    Sparse,
    allowed,
    grouping,
    link_strengths,
    spelled,
)
from lifelong.knowledge.records import Link

LEAST_SHARE = 0.4
"""Of a cluster's topics."""


@dataclass(frozen=True, eq=False)
class ClusterMiner:
    """Holds every pair that any clustering could link, so that mining is one sparse product."""

    corpus: Corpus
    priors: PriorTopics
    pairs: Ints
    holding: Sparse
    strengths: Floats

    @classmethod
    def of(cls, priors: PriorTopics, corpus: Corpus, curated: Iterable[Link]) -> Self:
        pairs = allowed(priors.frequent_pairs(), "must", corpus, curated)
        holding = priors.holding(pairs).tocsr()
        return cls(corpus, priors, pairs, holding, link_strengths(corpus, pairs))

    def mine(self, clusters: Ints, topics: int) -> tuple[Ints, Ints]:
        """Each link's topic and its row of `pairs`, the best supported first."""
        members = grouping(clusters, topics)
        support = (members @ self.holding).tocoo()
        least = np.maximum(LEAST_SUPPORT, LEAST_SHARE * np.diff(members.indptr) - 1e-9)
        frequent = np.flatnonzero(support.data >= least[support.row])
        frequent = frequent[np.argsort(-support.data[frequent], kind="stable")]
        return support.row[frequent], support.col[frequent]

    def links(self, clusters: Ints, topics: int) -> tuple[Link, ...]:
        """A record for each linked pair, under the topic whose cluster supports it best."""
        rows, linked = self.mine(clusters, topics)
        holding = self.holding[:, linked].tocoo()
        holding.data *= clusters[holding.row] == rows[holding.col]
        pairs, best, which = np.unique(linked, return_index=True, return_inverse=True)
        support = self.priors.by_domain(holding @ grouping(which, len(pairs)).T)
        return tuple(
            Link(
                "must",
                spelled(self.pairs[pair], self.corpus),
                self.priors.named(domains),
                int(topic),
                bool(self.strengths[pair] > 0),
            )
            for pair, topic, domains in zip(pairs, rows[best], support.T, strict=True)
        )
