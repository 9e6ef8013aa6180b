"""Sampling more topics than are wanted, and merging the likest.

A chain with exactly K topics often splits one subject and joins two others, and cannot undo it.
"""

import numpy as np

from lifelong.arrays import Floats

_SPARE_SHARE, _MOST_SPARE = 0.6, 16


def spare_topics(topics: int) -> int:
    return min(round(_SPARE_SHARE * topics), _MOST_SPARE)


def merged(word_topic: Floats, topics: int) -> Floats:
    """Join columns of (V, more) counts by Ward's criterion on Hellinger distance."""
    while word_topic.shape[1] > topics:
        sizes = word_topic.sum(axis=0)
        roots = np.sqrt(word_topic / sizes)
        costs = (1 - roots.T @ roots) / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        first, second = divmod(int(costs.argmin()), len(costs))
        joined = word_topic[:, first] + word_topic[:, second]
        word_topic = np.column_stack([np.delete(word_topic, [first, second], axis=1), joined])
    return word_topic
