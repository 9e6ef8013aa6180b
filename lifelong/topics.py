"""A domain's learned topics, whichever learner made them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Topics:
    vocabulary: tuple[str, ...]
    topic_word: Floats
    """float32 (K, V): each row is a distribution over the vocabulary."""
    shares: Floats
    """float32 (K,): each topic's weight in the model, which may count text lent by priors."""
    state: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """The learner's own arrays, for assigning unseen text and for continuing."""

    @classmethod
    def from_counts(
        cls, vocabulary: tuple[str, ...], word_topic: Floats, **state: NDArray[Any]
    ) -> Self:
        """Normalise (V, K) counts, smoothing included."""
        sizes = word_topic.sum(axis=0, dtype=np.float64)
        topic_word = np.ascontiguousarray((word_topic / sizes).T, np.float32)
        return cls(vocabulary, topic_word, (sizes / sizes.sum()).astype(np.float32), state)

    def __len__(self) -> int:
        return len(self.topic_word)

    @cached_property
    def given_word(self) -> Floats:
        """(V, K): P(topic | word). For a word that no topic has, that is the shares."""
        joint = np.ascontiguousarray((self.topic_word.T + 1e-20) * self.shares)
        joint /= joint.sum(axis=1, keepdims=True)
        return joint

    def onto(self, corpus: Corpus) -> "Topics":
        """Over the corpus's vocabulary. Rows lose the weight of the words that it lacks."""
        if corpus.vocabulary == self.vocabulary:
            return self
        ids = corpus.ids_of(self.vocabulary)
        word_topic = np.zeros((len(corpus.vocabulary), len(self)), np.float32)
        word_topic[ids[ids >= 0]] = self.topic_word.T[ids >= 0]
        return Topics(corpus.vocabulary, word_topic.T, self.shares)

    def given_words(self, corpus: Corpus) -> Floats:
        """(V, K): `given_word` over the corpus's vocabulary."""
        return self.onto(corpus).given_word

    def top_ids(self, count: int) -> Ints:
        """(K, at most `count`): each topic's likeliest word ids, best first."""
        return self._ranking[:, :count].copy()

    @cached_property
    def _ranking(self) -> Ints:
        return np.argsort(-self.topic_word, axis=1, kind="stable").astype(np.int32)

    def top_words(self, count: int) -> list[list[str]]:
        return [[self.vocabulary[w] for w in row] for row in self.top_ids(count)]
