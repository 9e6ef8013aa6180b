"""Measures of topics' top words. Each takes them as a list for each topic, best first."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from lifelong.arrays import Floats
from lifelong.cooccurrence import documents_holding
from lifelong.corpus import Corpus

TopWords: TypeAlias = Sequence[Sequence[str]]

UMASS_WORDS, NPMI_WORDS, DIVERSITY_WORDS = 15, 10, 10
_NEVER = 1e-12
"""The probability of a pair that no document holds, as in gensim."""


def umass(top_words: TopWords, corpus: Corpus) -> float:
    """The papers' coherence: a topic's sum of ln((both + 1) / better word), in documents."""
    better, _, both = _pair_counts(top_words, UMASS_WORDS, corpus)
    return float(np.log((both + 1) / better).sum() / len(top_words))


def npmi(top_words: TopWords, corpus: Corpus) -> float:
    """The mean normalised PMI of a topic's pairs, from -1 to 1, with documents as windows."""
    first, second, both = _pair_counts(top_words, NPMI_WORDS, corpus)
    documents = max(int(np.count_nonzero(corpus.lengths)), 1)
    joint = both / documents + _NEVER
    normalised = np.log(joint * documents / first * documents / second) / -np.log(joint)
    return float(np.where(both == documents, 1, normalised).mean())  # 0 / 0 in the limit


def diversity(top_words: TopWords) -> float:
    """The share of distinct words among all topics' top words."""
    words = [word for row in top_words for word in row[:DIVERSITY_WORDS]]
    return len(set(words)) / len(words)


def _pair_counts(top_words: TopWords, count: int, corpus: Corpus) -> tuple[Floats, Floats, Floats]:
    """For each pair in a topic, the documents that hold its better word, its worse, and both.

    A word that the corpus lacks counts as seen once, alone, so every measure stays finite.
    """
    ids = np.array([corpus.ids_of(row[:count]) for row in top_words])
    held = documents_holding(corpus, ids).astype(np.float64)
    alone = np.maximum(held.diagonal(axis1=1, axis2=2), 1)
    better, worse = np.triu_indices(ids.shape[1], 1)
    return alone[:, better], alone[:, worse], held[:, better, worse]
