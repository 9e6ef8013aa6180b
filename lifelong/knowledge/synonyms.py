"""Promotion between words that word2vec finds alike, which places words seen only a few times."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.records import WordVectors
from lifelong.knowledge.vectors import centred, nearest_neighbours, unit_rows

_NEIGHBOURS = 10
_SOURCES = 1000
"""Neighbours come from this many of the commonest words, whose own topics are the surest."""


@dataclass(frozen=True, eq=False)
class Synonyms:
    units: Floats
    """(V, dimensions): unit vectors about the domain's own centre; zeros where there is none."""
    words: Ints
    """(W,): the words that have neighbours."""
    neighbours: Ints
    """(W, n)."""
    weights: Floats
    """(W, n): each row sums to one."""

    @classmethod
    def of(cls, vectors: WordVectors | None, corpus: Corpus) -> Self | None:
        """None where too few of the words have a vector."""
        ids = corpus.ids_of(vectors.words if vectors else ())
        rows = np.flatnonzero(ids >= 0)
        if vectors is None or len(rows) <= _NEIGHBOURS:
            return None
        rows = rows[np.argsort(-corpus.word_counts[ids[rows]], kind="stable")]
        words = ids[rows]
        units = np.zeros((len(corpus.vocabulary), vectors.matrix.shape[1]), np.float32)
        units[words] = centred(vectors.matrix[rows])
        nearest, cosines = nearest_neighbours(units[words], _NEIGHBOURS, among=_SOURCES)
        weights = np.maximum(cosines, 1e-3) ** 2
        return cls(units, words, words[nearest], weights / weights.sum(axis=1, keepdims=True))

    def centres(self, topic_word: Floats) -> Floats:
        """(K, dimensions): the direction of each topic's mean word vector."""
        return unit_rows(topic_word @ self.units)

    def guess(self, word_topic: Floats) -> Floats:
        """(V, K): each word's P(topic | word) as its neighbours alone would have it."""
        guessed = np.tile(word_topic.sum(axis=0) / word_topic.sum(), (len(word_topic), 1))
        given_word = word_topic / word_topic.sum(axis=1, keepdims=True)
        columns = zip(self.neighbours.T, self.weights.T, strict=True)
        guessed[self.words] = sum(given_word[near] * weight[:, None] for near, weight in columns)
        return guessed

    def arrows(self, balls: Floats, tokens: Floats) -> tuple[Ints, Ints, Floats]:
        """Sources, targets and amounts that give word w about `balls[w]` in all.

        A source has `tokens` to promote with; one with very few gives less, being unsure itself.
        """
        amounts = self.weights * balls[self.words, None] / (tokens[self.neighbours] + 3)
        return self.neighbours.ravel(), np.repeat(self.words, _NEIGHBOURS), amounts.ravel()
