"""How many topics a text can carry."""

from math import isqrt

import numpy as np

from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.settings import MIN_TOPICS, USUAL_TOPICS, Settings

_LEAST_TOKENS_PER_TOPIC = 3
_TOKENS_PER_SQUARED_TOPICS = 9
"""So 900 tokens carry ten topics. With more, little text gives the same aspect twice."""
_USUAL_WORDS_PER_TOPIC = 4


def most_topics(corpus: Corpus) -> int:
    """Each topic needs a word, a document and a few tokens of its own."""
    documents = int(np.count_nonzero(corpus.starts[1:] > corpus.starts[:-1]))
    return min(len(corpus.vocabulary), documents, len(corpus.words) // _LEAST_TOKENS_PER_TOPIC)


def topic_count(corpus: Corpus, settings: Settings) -> int:
    """The number asked for or, if none was, the usual one for this much text."""
    most = most_topics(corpus)
    asked = settings.topics if isinstance(settings.topics, int) else None
    if most < (asked or MIN_TOPICS):
        advice = f"ask for at most {most} or add reviews" if most >= MIN_TOPICS else "add reviews"
        raise LifelongError(
            f"too little text for {asked or MIN_TOPICS} topics: {len(corpus.vocabulary)} words "
            f"recur, {len(corpus.words)} times in all; {advice}"
        )
    carried = min(
        isqrt(len(corpus.words) // _TOKENS_PER_SQUARED_TOPICS),
        len(corpus.vocabulary) // _USUAL_WORDS_PER_TOPIC,
    )
    return asked or max(MIN_TOPICS, min(USUAL_TOPICS, most, carried))
