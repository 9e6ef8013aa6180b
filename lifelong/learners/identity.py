"""Which topics live on when a domain is learned again."""

import numpy as np

from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import hellinger
from lifelong.topics import Topics

_MAX_DISTANCE = 0.65


def continued(previous: Topics, topics: Topics, corpus: Corpus) -> dict[int, int]:
    """Row -> the earlier row that it continues. The nearest pairs are settled first."""
    distances = hellinger(topics.topic_word, previous.onto(corpus).topic_word)
    found: dict[int, int] = {}
    while distances.min() <= _MAX_DISTANCE:
        row, earlier = divmod(int(distances.argmin()), len(previous))
        found[row] = earlier
        distances[row] = distances[:, earlier] = np.inf
    return found
