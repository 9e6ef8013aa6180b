"""Which reviews mention which topics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lifelong.arrays import Flags, Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.inference import by_review, infer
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
    tokens: float
    """The topic's part of the words of all reviews, whether they mention it or not."""

    @classmethod
    def joined(cls, parts: Sequence["Mentions"]) -> "Mentions":
        *columns, tokens = zip(*(vars(part).values() for part in parts), strict=True)
        reviews, weights, main, typicality = map(np.concatenate, columns)
        return cls(reviews, weights, main, typicality, sum(tokens))


def find_mentions(corpus: Corpus, topics: Topics) -> list[Mentions]:
    """For each topic. A review mentions a topic that leads it or one of its documents, that takes
    a quarter of a document and twice an even share, or whose own words it uses.

    The last keeps ratings fair. A complaint about delivery is mostly words of complaint, so
    without it a delivery topic would be left with the reviews that praise.
    """
    given_word = topics.given_words(corpus)
    owners = np.where(given_word.max(axis=1) >= _OWN_WORD_SHARE, given_word.argmax(axis=1), -1)
    top_words, _ = telling_words(topics, corpus, _TELLING_WORDS)
    found = [_in_part(part, infer(topics, part), top_words, owners) for part in corpus.parts()]
    return [Mentions.joined([part.pop(0) for part in found]) for _ in top_words]


def _in_part(part: Corpus, doc_topic: Floats, top_words: Ints, owners: Ints) -> list[Mentions]:
    first, corpus, count = _from_zero(part)
    weights = by_review(corpus, doc_topic)
    main = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    enough = np.minimum(doc_topic.max(axis=1), max(_SIDE_TOPIC_WEIGHT, 2 / len(top_words)))
    enough[corpus.lengths == 0] = np.inf
    users, found = _users(corpus, count, np.unique(top_words)), []
    for row, words in enumerate(top_words.tolist()):
        mentioned = main == row
        mentioned[corpus.reviews[doc_topic[:, row] >= enough]] = True
        for word in words:
            mentioned[users[word]] |= owners[word] == row
        reviews = np.flatnonzero(mentioned).astype(np.int32)
        used = np.bincount(np.concatenate([users[w] for w in words]), minlength=count)[reviews]
        weight, tokens = weights[reviews, row], float(corpus.lengths @ doc_topic[:, row])
        typicality = (weight * (used + 0.1) / (used + 3)).astype(np.float32)
        found.append(Mentions(first + reviews, weight, main[reviews] == row, typicality, tokens))
    return found


def telling_words(topics: Topics, corpus: Corpus, count: int) -> tuple[Ints, Floats]:
    """The words that set each topic apart: (K, count) ids, best first, and their weights.

    A weight is P(word | topic) P(topic | word), so a word of many topics, like 不错, has little.
    It is halved for a single character, which seldom has one meaning.
    """
    weights = topics.topic_word * topics.given_words(corpus).T
    weights[:, [len(word) == 1 for word in corpus.vocabulary]] /= 2
    ids = np.argsort(-weights, axis=1, kind="stable")[:, :count]
    return ids, np.take_along_axis(weights, ids, axis=1)


def reviews_using(corpus: Corpus, groups: Sequence[Sequence[str]]) -> Flags:
    """(groups, reviews): whether each review uses any of each group's words."""
    known = [ids[ids >= 0] for ids in map(corpus.ids_of, groups)]
    using = np.zeros((len(groups), corpus.reviews[-1] + 1), bool)
    for first, part, count in map(_from_zero, corpus.parts()):
        users = _users(part, count, np.unique(np.concatenate(known)))
        for flags, ids in zip(using[:, first:], known, strict=True):
            for word in ids.tolist():
                flags[users[word]] = True
    return using


def _from_zero(part: Corpus) -> tuple[int, Corpus, int]:
    """A part's first review, the part with its reviews counted from there, and their number."""
    first, last = int(part.reviews[0]), int(part.reviews[-1])
    return first, replace(part, reviews=part.reviews - first), last - first + 1


def _users(corpus: Corpus, count: int, words: Ints) -> dict[int, Ints]:
    """Each of some sorted word ids -> those of the `count` reviews that use it."""
    wanted = np.zeros(len(corpus.vocabulary), bool)
    wanted[words] = True
    kept = wanted[corpus.words]
    reviews = np.repeat(corpus.reviews, corpus.lengths)[kept]
    uses = np.sort(corpus.words[kept].astype(np.int64) * count + reviews)
    uses = uses[np.diff(uses, prepend=-1) > 0]
    groups = np.split(uses % count, np.searchsorted(uses // count, words))[1:]
    return dict(zip(words.tolist(), groups, strict=True))
