"""Choosing the number of topics on held-out reviews."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lifelong.learners.sizing import most_topics, topic_count
from lifelong.learners.task import Fit, Progress, Task

CANDIDATES = (2, 3, 5, 8, 10, 15, 20, 30, 50)
_NEARLY = 0.95
"""Fewer topics are easier to read, so the smallest number with this share of the best gain wins."""
_HELD_OUT = 0.2
_TOKENS_READ = 500_000


def choose_topic_count(
    task: Task, fit: Callable[[Task, int, Progress], Fit], progress: Progress
) -> tuple[int, dict[int, float]]:
    """The number of topics, and the held-out pair gain of each number tried.

    A domain that continues keeps its number until its text has doubled in one step.
    """
    from lifelong.cooccurrence import Bags, pair_gain

    if task.previous and 2 * (task.known_documents or 0) >= len(task.corpus):
        return len(task.previous), {}
    corpus = task.corpus.thinned(_TOKENS_READ)
    draws = np.random.default_rng(task.settings.seed).random(corpus.reviews[-1] + 1)
    held = draws[corpus.reviews] < _HELD_OUT
    training = corpus.keep_documents(~held).pruned(1)
    unseen = corpus.keep_documents(held).onto(training.vocabulary)
    pairs = Bags.of(unseen, damping=0).pairs()
    trial = replace(task, corpus=training, previous=None, known_documents=None)
    trials = {}
    for count in (count for count in CANDIDATES if count <= most_topics(training)):
        topics = fit(trial, count, lambda share: progress(0)).topics
        trials[count] = pair_gain(topics.given_words(unseen), pairs)
    if not any(trials.values()):
        return topic_count(task.corpus, task.settings), trials
    return min(k for k, gain in trials.items() if gain >= _NEARLY * max(trials.values())), trials
