"""Where word embeddings start. A few thousand posts are too few to learn them from noise."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.keyphrases.lesson import Lesson
from lifelong.keyphrases.posts import language_rules
from lifelong.knowledge.records import WordVectors
from lifelong.knowledge.vectors import unit_rows
from lifelong.learners.neural.clusters import word_axes

FindVectors: TypeAlias = Callable[[Sequence[str]], WordVectors | None]
"""Gives those of the words that have a vector."""


def first_embeddings(
    lesson: Lesson, find: FindVectors | None, random: np.random.Generator
) -> tuple[Floats, int]:
    """(words, size) unit rows, and how many of the words had a vector.

    The rows are a latent semantic analysis of the posts with their tags. For a word with a vector,
    the weaker half of that gives way to the vector's main components.
    """
    words, size = lesson.vocabulary.words, lesson.settings.size
    corpus = Corpus.of(chain(post.words, *post.phrases) for post in lesson.posts).onto(words)
    # The noise keeps apart the words that only ever occur together.
    embeddings = random.normal(0, 0.1 / size**0.5, (len(words), size)).astype(np.float32)
    axes = word_axes(corpus, size, random)[:, : len(corpus)]
    embeddings[:, : axes.shape[1]] += unit_rows(axes) * (corpus.word_counts > 0)[:, None]
    ids, matrix = _vectors(lesson, find) if find else ([], axes[:0])
    if len(ids) < 2:
        return unit_rows(embeddings), 0
    left, spread, _ = np.linalg.svd(matrix - matrix.mean(0), full_matrices=False)
    components = unit_rows((left * spread)[:, : size // 2])
    embeddings[ids, -components.shape[1] :] = components * 0.5**0.5
    return unit_rows(embeddings), len(ids)


def _vectors(lesson: Lesson, find: FindVectors) -> tuple[list[int], Floats]:
    """The ids of the words that have a vector, or whose lemma has, and those vectors."""
    words, lemma = lesson.vocabulary.words, language_rules(lesson.language).word
    vectors = find(list(dict.fromkeys([*words, *map(lemma, words)])))
    if vectors is None:
        return [], np.empty((0, 0))
    known = {word: row for row, word in enumerate(vectors.words)}
    rows = np.array([known.get(word, known.get(lemma(word), -1)) for word in words])
    return np.flatnonzero(rows >= 0).tolist(), unit_rows(vectors.matrix[rows[rows >= 0]])
