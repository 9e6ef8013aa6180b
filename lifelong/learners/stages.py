"""The schedule that the papers' learners share: stages of sweeps over one chain."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelong.corpus import Corpus
from lifelong.learners.restart import starting_assignments
from lifelong.learners.task import Progress, Task
from lifelong.sampling.chain import Chain
from lifelong.topics import Topics

DOC_PRIOR, WORD_PRIOR = 1.0, 0.1
STAGE_SWEEPS = 2000
STRETCHES, BURN_IN = 100, 10
"""A stage is cut into stretches, of 20 sweeps by default, and the first few are burn-in."""
_TOKENS_TO_SETTLE = 300


def settles(corpus: Corpus, topics: int) -> bool:
    """Whether the topics are large enough to keep their places. Only then are states averaged."""
    return len(corpus.words) >= _TOKENS_TO_SETTLE * topics


class Stages:
    """A stage of plain LDA, then `later` stages that the caller runs, sharing the sweeps equally.

    A model that learns `in_rounds` skips the LDA when it goes on from an earlier run.
    Otherwise `lesson` keeps that stage's top words, for other domains to mine.
    """

    def __init__(
        self,
        task: Task,
        topics: int,
        random: np.random.Generator,
        progress: Progress,
        later: int = 0,
        in_rounds: bool = False,
    ) -> None:
        start = starting_assignments(task, topics, random)
        self.chain = Chain(task.corpus, topics, DOC_PRIOR, WORD_PRIOR, random, start, task.threads)
        self._task, self._progress, self._done = task, progress, 0
        self.lesson: dict[str, NDArray[Any]] = {}
        plain = start is None or not in_rounds
        self.sweeps = task.settings.sweeps or STAGE_SWEEPS * (plain + later)
        self._lengths = _cut(self.sweeps, plain + later)
        if plain:
            for sweeps, _ in self.next_stage():
                self.chain.run(sweeps, self.report)
            if later:  # plain LDA has no need of SciPy
                from lifelong.knowledge.prior_topics import lesson_of

                self.lesson = lesson_of(self.topics())

    def next_stage(self) -> Iterator[tuple[int, bool]]:
        """Yield each stretch's sweeps, for the caller to run, and whether burn-in is over."""
        chain = self.chain
        averaged = settles(self._task.corpus, chain.topics)
        self._samples, self._sizes = np.zeros(chain.word_topic.shape), np.ones(chain.topics)
        for number, sweeps in enumerate(_cut(self._lengths.pop(0), STRETCHES), 1):
            if sweeps:
                yield sweeps, number > BURN_IN
            if number == STRETCHES or (averaged and sweeps and number > BURN_IN):
                urn = chain.urn()
                self._samples += urn / urn.sum(axis=0)
                self._sizes += chain.word_topic.sum(axis=0)

    def report(self, sweeps: int) -> None:
        self._done += sweeps
        self._progress(self._done / self.sweeps)

    def topics(self) -> Topics:
        """The estimate of the latest stage. Promoted balls shape the words but not the shares."""
        assignments = self.chain.assignments().astype(np.min_scalar_type(self.chain.topics - 1))
        topic_word = np.ascontiguousarray((self._samples / self._samples.sum(axis=0)).T, np.float32)
        shares = (self._sizes / self._sizes.sum()).astype(np.float32)
        state = {"assignments": assignments, **self.lesson}
        return Topics(self._task.corpus.vocabulary, topic_word, shares, state)


def _cut(total: int, parts: int) -> list[int]:
    """Nearly equal parts. The last is never empty."""
    return [b - a for a, b in pairwise(total * part // parts for part in range(parts + 1))]
