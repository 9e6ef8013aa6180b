"""Which reviews mention which topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Flags, Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.inference import review_topics
from lifelong.topics import Topics

_SIDE_TOPIC_WEIGHT = 0.25
_TELLING_WORDS = 10
_OWN_WORD_SHARE = 1 / 3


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
    count = _review_count(corpus)
    weights = review_topics(corpus, doc_topic, count)
    main = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    enough = np.minimum(doc_topic.max(axis=1), max(_SIDE_TOPIC_WEIGHT, 2 / len(topics)))
    enough[corpus.lengths == 0] = np.inf
    given_word = topics.given_words(corpus)
    owners = np.where(given_word.max(axis=1) >= _OWN_WORD_SHARE, given_word.argmax(axis=1), -1)
    top_words, _ = telling_words(topics, corpus, _TELLING_WORDS)
    users = _users(corpus, np.unique(top_words))
    for row, words in enumerate(top_words.tolist()):
        mentioned = main == row
        mentioned[corpus.reviews[doc_topic[:, row] >= enough]] = True
        for word in words:
            mentioned[users[word]] |= owners[word] == row
        reviews = np.flatnonzero(mentioned)
        used = np.bincount(np.concatenate([users[w] for w in words]), minlength=count)[reviews]
        weight = weights[reviews, row]
        yield Mentions(reviews, weight, main[reviews] == row, weight * (used + 0.1) / (used + 3))


def telling_words(topics: Topics, corpus: Corpus, count: int) -> tuple[Ints, Floats]:
    """The words that set each topic apart: (K, count) ids, best first, and their weights.

    A weight is P(word | topic) P(topic | word), so a word of many topics, like 不错, has little.
    It is halved for a single character, which seldom has one meaning.
    """
    weights = topics.topic_word * topics.given_words(corpus).T
    weights[:, [len(word) == 1 for word in corpus.vocabulary]] /= 2
    ids = np.argsort(-weights, axis=1, kind="stable")[:, :count]
    return ids, np.take_along_axis(weights, ids, axis=1)


def reviews_using(corpus: Corpus, groups: Sequence[Sequence[str]]) -> Iterator[Ints]:
    """For each group of words, the positions of the reviews that use any of them."""
    known = [ids[ids >= 0] for ids in map(corpus.ids_of, groups)]
    users = _users(corpus, np.unique(np.concatenate(known)))
    for ids in known:
        using = np.zeros(_review_count(corpus), bool)
        for word in ids.tolist():
            using[users[word]] = True
        yield np.flatnonzero(using)


def _users(corpus: Corpus, words: Ints) -> dict[int, Ints]:
    """Each of some sorted word ids -> the reviews that use it."""
    count, wanted = _review_count(corpus), np.zeros(len(corpus.vocabulary), bool)
    wanted[words] = True
    kept = wanted[corpus.words]
    reviews = np.repeat(corpus.reviews, corpus.lengths)[kept]
    uses = np.sort(corpus.words[kept].astype(np.int64) * count + reviews)
    uses = uses[np.diff(uses, prepend=-1) > 0]
    groups = np.split(uses % count, np.searchsorted(uses // count, words))[1:]
    return dict(zip(words.tolist(), groups, strict=True))


def _review_count(corpus: Corpus) -> int:
    return int(corpus.reviews[-1]) + 1
