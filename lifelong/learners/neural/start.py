"""Each document's first topic: from its words, what other domains know of them, and its meaning."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.lessons import Lessons
from lifelong.knowledge.vectors import unit_rows
from lifelong.learners.inference import infer
from lifelong.learners.neural.clusters import clusters, document_points, word_axes
from lifelong.learners.task import Task
from lifelong.topics import Topics

_AXES_PER_TOPIC = 5
_MOST_AXES = 128


def continued(task: Task, topics: int) -> Topics | None:
    """The stored topics of a domain that goes on under the same settings."""
    previous = task.previous
    if previous is None or task.known_documents is None:
        return None
    return previous if len(previous) == topics else None


def word_features(
    corpus: Corpus, lessons: Lessons, topics: int, random: np.random.Generator
) -> Floats:
    """(V, dimensions): each word's use here, beside its stored vector and its inherited topics."""
    size = _axes(topics)
    parts = [unit_rows(word_axes(corpus, size, random))]
    if lessons.synonyms:
        parts.append(_leading(lessons.synonyms.units, size))
    if lessons.teachers:
        leanings = [each.topics.given_word - each.topics.shares for each in lessons.teachers]
        parts.append(_leading(np.hstack(leanings), size))
    return unit_rows(np.hstack(parts)).astype(np.float32)


def first_members(task: Task, topics: int, features: Floats, random: np.random.Generator) -> Ints:
    """(D,)."""
    corpus = task.corpus
    if previous := continued(task, topics):
        leading: Ints = infer(previous, corpus).argmax(axis=1)
        return leading
    points = document_points(corpus, features)
    if corpus.embeddings is not None:
        meanings = corpus.embeddings.astype(np.float32)
        meanings = _leading(meanings - meanings.mean(axis=0), _axes(topics))
        points = unit_rows(np.hstack([points, meanings]))
    usable, members = points.any(axis=1), np.zeros(len(corpus), np.int64)
    members[usable] = clusters(points[usable], topics, random)
    return members


def _axes(topics: int) -> int:
    return min(_AXES_PER_TOPIC * topics + 4, _MOST_AXES)


def _leading(rows: Floats, size: int) -> Floats:
    """The rows' directions along their leading axes."""
    return unit_rows(rows @ np.linalg.eigh(rows.T @ rows).eigenvectors[:, -size:])
