"""Where the topics of a grown domain start: the stored ones, and one for each new subject."""

from collections.abc import Iterator

import numpy as np

from lifelong.arrays import Flags, Floats
from lifelong.corpus import Corpus
from lifelong.settings import MAX_TOPICS
from lifelong.topics import Topics

_LEAST_REVIEWS, _LEAST_WORDS = 15, 3
_BURST_SURPRISE = 15.0
"""In nats: e^-15 is small enough that no word of a large vocabulary bursts by chance."""
_BURST_RATIO = 4.0
_MOST_SUBJECTS = 3


def grown_topics(
    previous: Topics, corpus: Corpus, known: int, least: int, random: np.random.Generator
) -> Floats:
    """(V, at least `least`): P(topic | word), given that `previous` saw `known` documents."""
    given_word = previous.given_words(corpus).copy()
    for share in _new_subjects(corpus, known):
        if given_word.shape[1] < MAX_TOPICS:
            given_word = np.column_stack([given_word * (1 - share[:, None]), share])
    while given_word.shape[1] < least:
        largest = (corpus.word_counts @ given_word).argmax()
        half = given_word[:, largest] * random.uniform(0.1, 0.9, len(given_word))
        given_word[:, largest] -= half
        given_word = np.column_stack([given_word, half])
    return given_word


def _new_subjects(corpus: Corpus, known: int) -> Iterator[Floats]:
    """For each group of words that burst out together, the share of each word that it takes."""
    size, first = len(corpus.vocabulary), corpus.starts[known]
    fresh = corpus.between(known, len(corpus))
    if not first or not len(fresh.words):
        return
    now, before = fresh.word_counts, corpus.word_counts - fresh.word_counts
    expected = (before + 0.5) * len(fresh.words) / first
    surprise = now * np.log(np.maximum(now, 1) / expected) - now + expected
    bursting = (surprise >= _BURST_SURPRISE) & (now >= _BURST_RATIO * expected) & (now > before)
    documents = fresh.token_documents
    reviews = fresh.reviews[documents]

    for _ in range(_MOST_SUBJECTS):
        if not bursting.any():
            return
        subject: Flags = np.arange(size) == np.argmax(surprise * bursting)
        for _ in range(3):  # add the bursting words that mostly appear in the subject's reviews
            holders = np.unique(reviews[subject[fresh.words]])
            inside = np.bincount(fresh.words[np.isin(reviews, holders)], minlength=size)
            subject |= bursting & (3 * inside >= now)
        bursting &= ~subject
        if len(holders) >= _LEAST_REVIEWS and subject.sum() >= _LEAST_WORDS:
            about = np.isin(documents, documents[subject[fresh.words]])
            yield np.bincount(fresh.words[about], minlength=size) / (corpus.word_counts + 0.1)
