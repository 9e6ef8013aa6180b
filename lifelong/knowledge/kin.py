"""The prior topics that resemble each current one, by Hellinger distance and word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.knowledge.nearness import hellinger
from lifelong.knowledge.records import Match
from lifelong.knowledge.synonyms import Synonyms
from lifelong.knowledge.teachers import Teacher

_MAX_DISTANCE = 0.75
_LEAST_COSINE = 0.5
"""Between two topics' mean word vectors."""
_MOST_KIN = 5


@dataclass(frozen=True, eq=False)
class Kin:
    """Each teacher's nearest topic to each current one; both arrays are (teachers, K)."""

    teachers: Sequence[Teacher]
    rows: Ints
    distances: Floats
    """Infinite where the topic is no match."""

    @classmethod
    def of(
        cls,
        word_topic: Floats,
        teachers: Sequence[Teacher],
        synonyms: Synonyms | None,
    ) -> Self:
        ours = (word_topic / word_topic.sum(axis=0)).T
        centres = synonyms.centres(ours) if synonyms else ours
        rows = np.zeros((len(teachers), len(ours)), np.int64)
        distances = np.zeros(rows.shape)
        for j, teacher in enumerate(teachers):
            theirs = teacher.topics.topic_word
            far = hellinger(ours, theirs)
            if synonyms:
                cosines = centres @ synonyms.centres(theirs).T
                far[cosines < _LEAST_COSINE] = np.inf
            rows[j], distances[j] = far.argmin(axis=1), far.min(axis=1)
        ranks = distances.argsort(axis=0, kind="stable").argsort(axis=0)
        distances[(distances > _MAX_DISTANCE) | (ranks >= _MOST_KIN)] = np.inf
        return cls(teachers, rows, distances)

    def inheritance(self, frequencies: Floats) -> Floats:
        """(V, K): each topic's matches, retold in this domain's word frequencies and averaged."""
        matched = np.isfinite(self.distances)
        blend = np.zeros((len(frequencies), self.rows.shape[1]))
        for teacher, rows, found in zip(self.teachers, self.rows, matched, strict=True):
            retold = teacher.topics.given_word[:, rows] * frequencies[:, None]
            blend += retold / retold.sum(axis=0) * found
        blend /= np.maximum(matched.sum(axis=0), 1)
        return blend

    def matches(self) -> tuple[Match, ...]:
        return tuple(
            Match(k, self.teachers[j].prior.name, int(self.rows[j, k]), float(self.distances[j, k]))
            for k, j in np.argwhere(np.isfinite(self.distances.T)).tolist()
        )
