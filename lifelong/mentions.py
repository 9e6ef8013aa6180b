"""Which reviews mention which topics."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Flags, Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.inference import review_topics
from lifelong.topics import Topics

_SIDE_TOPIC_WEIGHT = 0.25
_TELLING_WORDS = 10
_OWN_WORD_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class Mentions:
    """The reviews that mention one topic, in order of position."""

    reviews: Ints
    weights: Floats
    """The topic's share of each review."""
    main: Flags
    """Whether it is the review's heaviest topic."""
    typicality: Floats
    """From 0 to 1: high for a review that keeps to the topic and uses many of its top words."""


def find_mentions(corpus: Corpus, topics: Topics, doc_topic: Floats) -> Iterator[Mentions]:
    """Topic by topic. A review mentions a topic that leads it or one of its documents, that takes
    a quarter of a document and twice an even share, or whose own words it uses.

    The last keeps ratings fair. A complaint about delivery is mostly words of complaint, so
    without it a delivery topic would be left with the reviews that praise.
    """
    count = int(corpus.reviews[-1]) + 1
    weights = review_topics(corpus, doc_topic, count)
    main = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    enough = np.minimum(doc_topic.max(axis=1), max(_SIDE_TOPIC_WEIGHT, 2 / len(topics)))
    enough[corpus.lengths == 0] = np.inf
    top_words = topics.top_ids(_TELLING_WORDS)
    users = _reviews_using(corpus, np.unique(top_words), count)
    owned = exclusivity(topics) >= _OWN_WORD_SHARE
    for row, words in enumerate(top_words.tolist()):
        mentioned = main == row
        for word in words:
            mentioned[users[word]] |= owned[row, word]
        mentioned[corpus.reviews[doc_topic[:, row] >= enough]] = True
        reviews = np.flatnonzero(mentioned)
        used = np.bincount(np.concatenate([users[w] for w in words]), minlength=count)[reviews]
        weight = weights[reviews, row]
        yield Mentions(reviews, weight, main[reviews] == row, weight * (used + 0.1) / (used + 3))


def exclusivity(topics: Topics) -> Floats:
    """(K, V): the share of each word's uses that falls to each topic."""
    uses = topics.topic_word * topics.shares[:, None]
    shares: Floats = uses / np.maximum(uses.sum(axis=0), 1e-30)
    return shares


def _reviews_using(corpus: Corpus, words: Ints, count: int) -> dict[int, Ints]:
    wanted = np.zeros(len(corpus.vocabulary), bool)
    wanted[words] = True
    kept = wanted[corpus.words]
    reviews = np.repeat(corpus.reviews, corpus.lengths)[kept]
    uses = np.sort(corpus.words[kept].astype(np.int64) * count + reviews)
    uses = uses[np.diff(uses, prepend=-1) > 0]
    groups = np.split(uses % count, np.searchsorted(uses // count, words[1:]))
    return dict(zip(words.tolist(), groups, strict=True))
