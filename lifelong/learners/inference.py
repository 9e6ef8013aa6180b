"""The topics of documents, seen or unseen, with the topics held fixed."""

from collections.abc import Iterable

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.topics import Topics


def infer(topics: Topics, corpus: Corpus) -> Floats:
    """(D, K): a distribution for each document, or zeros where none of its words is known.

    It is the mean of P(topic | word) over the words. On short text that agrees with people's
    labels better than fitting a mixture to each document does. Topics that have an encoder of
    sentence embeddings use it, given some.
    """
    if corpus.embeddings is not None and "encoder" in topics.state:
        from lifelong.learners.neural.encoder import encoded

        return encoded(topics, corpus)
    corpus = corpus.onto(topics.vocabulary)
    words = corpus.words.astype(np.intp)
    tokens = (column.astype(float).take(words) for column in topics.given_word.T)
    return _shares(tokens, corpus.token_documents, len(corpus))


def infer_reviews(topics: Topics, corpus: Corpus, reviews: int) -> Floats:
    """(reviews, K): `infer` for whole reviews, a part at a time."""
    found = np.zeros((reviews, len(topics)), np.float32)
    for part in corpus.onto(topics.vocabulary).parts() if len(corpus) else ():
        first, end = part.reviews[0], part.reviews[-1] + 1
        found[first:end] = by_review(part, infer(topics, part))
    return found


def by_review(corpus: Corpus, doc_topic: Floats) -> Floats:
    """Documents averaged by their length: a row for each review from the first to the last."""
    reviews = corpus.reviews - corpus.reviews[0]
    return _shares((column * corpus.lengths for column in doc_topic.T), reviews, reviews[-1] + 1)


def _shares(columns: Iterable[Floats], groups: Ints, count: int) -> Floats:
    """Sum each topic's column by group, one at a time to spare memory, and normalise the rows."""
    groups = groups.astype(np.intp)
    sums = [np.bincount(groups, column, count).astype(np.float32) for column in columns]
    rows = np.stack(sums, axis=1)
    rows /= np.maximum(rows.sum(axis=1, keepdims=True), 1e-30)
    return rows
