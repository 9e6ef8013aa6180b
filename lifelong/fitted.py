"""A corpus together with the topics that were learned from it, as other tools want them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.inference import infer
from lifelong.topics import Topics

_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Fitted:
    corpus: Corpus
    """Over the topics' vocabulary."""
    topics: Topics

    @cached_property
    def doc_topic(self) -> Floats:
        """(D, K): each row sums to one, so a document without words gets the topics' shares."""
        weights = infer(self.topics, self.corpus).astype(np.float64)
        weights[self.corpus.lengths == 0] = self.topics.shares
        normalised: Floats = weights / weights.sum(axis=1, keepdims=True)
        return normalised

    def token_topics(self) -> Ints:
        """(N,): the row of each token's likeliest topic."""
        words, documents = self.corpus.words, self.corpus.token_documents
        word_topic = np.ascontiguousarray(self.topics.topic_word.T)
        rows = np.empty(len(words), np.int32)
        step = _BLOCK_CELLS // len(self.topics)
        for start in range(0, len(words), step):
            block = slice(start, start + step)
            rows[block] = (word_topic[words[block]] * self.doc_topic[documents[block]]).argmax(1)
        return rows
