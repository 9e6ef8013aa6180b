"""The topics of documents, seen or unseen, with the topics held fixed."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.topics import Topics


def infer(topics: Topics, corpus: Corpus) -> Floats:
    """(D, K): a distribution for each document, or zeros where none of its words is known."""
    corpus = corpus.onto(topics.vocabulary)
    joint = topics.topic_word.T * topics.shares
    given_word = joint / joint.sum(axis=1, keepdims=True)
    return _normalised(_sum_rows(given_word[corpus.words], corpus.token_documents, len(corpus)))


def review_topics(corpus: Corpus, doc_topic: Floats, reviews: int) -> Floats:
    """(reviews, K): each review's documents, averaged by their length."""
    return _normalised(_sum_rows(doc_topic * corpus.lengths[:, None], corpus.reviews, reviews))


def _sum_rows(rows: Floats, groups: Ints, count: int) -> Floats:
    return np.stack([np.bincount(groups, column, count) for column in rows.T], axis=1)


def _normalised(rows: Floats) -> Floats:
    return (rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-30)).astype(np.float32)
