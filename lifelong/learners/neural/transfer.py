"""What prior domains teach a network: the default learner's knowledge, turned into a loss."""

import numpy as np
import torch
from torch import Generator, Tensor

from lifelong.arrays import Floats, Ints
from lifelong.knowledge.lessons import Lessons
from lifelong.knowledge.links import Links
from lifelong.knowledge.records import LinkKind
from lifelong.knowledge.teachers import lent_bags
from lifelong.learners.neural.layers import overlap, uniform
from lifelong.learners.task import Fit, Task
from lifelong.topics import Topics

_LENT_WEIGHT = 4.0
"""Twice what the default learner borrows: a pair holds two tokens, but is scored once."""
_LINK_SHARE = 0.1
"""A link counts as one pair, and all of a kind for at most this share of the tokens."""
_SYNONYM_PAIRS = 1.5
_LEAST_LIFT = 0.3
"""Added to each lift, so that a pair which no topic explains cannot pull without bound."""
_OVERLAP_WEIGHT = 2.0
"""The pairs would otherwise outweigh the learner's own penalty on shared top words."""
_DRAWS = 2048
"""The pairs that each step looks at."""


class PairScore:
    """How well topics explain weighted pairs of words."""

    def __init__(self, pairs: list[tuple[Ints, Ints, Floats]], stream: Generator):
        first, second, weights = (np.concatenate(column) for column in zip(*pairs, strict=True))
        bounds = weights.cumsum(dtype=np.float64)
        ends = np.stack([first, second]).astype(np.int64)
        self._ends = torch.as_tensor(ends, device=stream.device)
        self._bounds = torch.as_tensor(bounds, device=stream.device)
        self._stream = stream

    def __call__(self, roots: Tensor) -> Tensor:
        """The weighted sum of the pairs' log lifts, estimated from an evenly spaced sample."""
        if not len(self._bounds):
            return roots.new_zeros(())
        gap = self._bounds[-1] / _DRAWS
        marks = (torch.arange(_DRAWS, device=roots.device) + uniform(self._stream, 1)) * gap
        first, second = self._ends[:, torch.searchsorted(self._bounds[:-1], marks)]
        lifts = (roots.index_select(0, first) * roots.index_select(0, second)).sum(1)
        return (lifts + _LEAST_LIFT).log().sum() * gap.float()


class Guidance:
    """Links are mined once, among the leading words of the first topics."""

    def __init__(self, task: Task, lessons: Lessons, topic_word: Floats, stream: Generator):
        corpus, teachers = task.corpus, lessons.teachers
        self._corpus, self._lessons = corpus, lessons
        self._links = Links.mine(
            topic_word.T, corpus, teachers, task.knowledge.curated, ("must", "cannot")
        )
        together = [self._linked("must")]
        if teachers:
            lent = lent_bags(teachers, corpus.word_counts + 1.0).pairs()
            together.append((lent.words, lent.partners, _LENT_WEIGHT * lent.weights))
        if synonyms := lessons.synonyms:
            worth = _SYNONYM_PAIRS * lessons.trust_in_synonyms(topic_word.T)
            words = np.repeat(synonyms.words, synonyms.neighbours.shape[1])
            together.append((words, synonyms.neighbours.ravel(), worth * synonyms.weights.ravel()))
        self._together = PairScore(together, stream)
        self._apart = PairScore([self._linked("cannot")], stream)
        size = len(corpus.vocabulary)
        ends = sum(np.bincount(end, pairs[2], size) for pairs in together for end in pairs[:2])
        self._weight = float(np.sum(ends)) / 2
        frequencies = np.asarray(ends / max(np.sum(ends), 1e-9), np.float32)
        self._frequencies = torch.as_tensor(frequencies, device=stream.device)

    def penalty(self, topic_word: Tensor) -> Tensor:
        """A pair's lift is how much likelier the topics make it than chance does."""
        if not self._weight:
            return topic_word.new_zeros(())
        given_word = torch.nn.functional.normalize(topic_word.T + 1e-12, p=1)
        roots = given_word / (self._frequencies @ given_word).sqrt()
        tokens = len(self._corpus.words)
        spreading = _OVERLAP_WEIGHT * min(1, self._weight / tokens) * overlap(topic_word)
        return (self._apart(roots) - self._together(roots)) / tokens + spreading

    def account(self, topics: Topics, epochs: int) -> Fit:
        corpus, teachers, word_topic = self._corpus, self._lessons.teachers, topics.topic_word.T
        return Fit(
            topics,
            epochs,
            self._lessons.priors,
            self._lessons.kin(word_topic).matches(),
            self._links.records(word_topic, corpus, teachers),
        )

    def _linked(self, kind: LinkKind) -> tuple[Ints, Ints, Floats]:
        topics, first, second = np.nonzero(np.triu(self._links.kinds[kind].accepted))
        total = _LINK_SHARE * len(self._corpus.words)
        weights = np.full(len(topics), min(1, total / max(len(topics), 1)))
        return self._links.words[topics, first], self._links.words[topics, second], weights
