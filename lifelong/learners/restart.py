"""Where a chain starts when its domain has been learned before."""

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus
from lifelong.learners.task import Task
from lifelong.topics import Topics


def starting_assignments(task: Task, topics: int, random: np.random.Generator) -> Ints | None:
    """A topic for each token, or None to start afresh.

    A grown domain goes on from its topics, and a learning round from the last assignments. Without
    transfer there are no rounds: those assignments may have been shaped by other domains.
    """
    previous, corpus = task.previous, task.corpus
    if previous is None or len(previous) != topics:
        return None
    if task.known_documents is not None:
        return inherited_assignments(previous, corpus, random)
    last = previous.state.get("assignments")
    if last is None or not task.knowledge.priors:
        return None
    return (
        last if (previous.vocabulary, len(last)) == (corpus.vocabulary, len(corpus.words)) else None
    )


def inherited_assignments(previous: Topics, corpus: Corpus, random: np.random.Generator) -> Ints:
    """(N,): each token's topic, drawn from the earlier P(topic|word); a new word's by share."""
    joint = np.tile(previous.shares.astype(np.float64), (len(corpus.vocabulary), 1))
    ids = corpus.ids_of(previous.vocabulary)
    joint[ids[ids >= 0]] *= previous.topic_word.T[ids >= 0] + 1e-30
    # Laid end to end, word w's distribution covers w to w + 1, so one search draws every token.
    bounds = np.cumsum(joint / joint.sum(axis=1, keepdims=True))
    cells = bounds.searchsorted(corpus.words + random.random(len(corpus.words)))
    return cells % len(previous)
