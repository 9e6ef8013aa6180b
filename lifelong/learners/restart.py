"""Where a chain starts when its domain has been learned before."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.task import Task


def starting_assignments(task: Task, topics: int, random: np.random.Generator) -> Ints | None:
    """A topic for each token, or None to start afresh.

    A learning round goes on from the last assignments, and a grown domain from its topics. Under
    changed settings without transfer it starts afresh, since other domains may have shaped both.
    """
    previous, corpus = task.previous, task.corpus
    same_settings = task.known_documents is not None
    if previous is None or len(previous) != topics or not (same_settings or task.knowledge.priors):
        return None
    last = previous.state.get("assignments")
    same_text = last is not None and len(last) == len(corpus.words)
    if same_text and previous.vocabulary == corpus.vocabulary:
        return last
    return (
        drawn_assignments(previous.given_words(corpus), corpus, random) if same_settings else None
    )


def drawn_assignments(given_word: Floats, corpus: Corpus, random: np.random.Generator) -> Ints:
    """(N,): each token's topic, drawn from P(topic | word), which is (V, K)."""
    # Laid end to end, word w's distribution covers w to w + 1, so one search draws every token.
    bounds = np.cumsum(given_word / given_word.sum(axis=1, keepdims=True, dtype=np.float64))
    cells = bounds.searchsorted(corpus.words + random.random(len(corpus.words)))
    return np.asarray(cells % given_word.shape[1])
