"""Clusters of documents, from which the networks start.

From random weights, the topics of short texts all settle on the commonest words.
"""

import numpy as np
from scipy import sparse

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.prior_topics import Sparse, grouping
from lifelong.knowledge.vectors import unit_rows

_RESTARTS = 6
_STEPS = 30
_SAMPLE = 6000
_POWER_STEPS = 4


def count_matrix(corpus: Corpus) -> Sparse:
    """(D, V)."""
    cells = (np.ones(len(corpus.words), np.float32), (corpus.token_documents, corpus.words))
    return sparse.csr_array(cells, (len(corpus), len(corpus.vocabulary)))


def rarity(corpus: Corpus) -> Floats:
    """(V,): each word's inverse document frequency, above zero."""
    holding = np.bincount(count_matrix(corpus).indices, minlength=len(corpus.vocabulary))
    return np.log((len(corpus) + 2) / (holding + 1)).astype(np.float32)


def word_axes(corpus: Corpus, size: int, random: np.random.Generator) -> Floats:
    """(V, at most `size`): the leading right singular vectors of the weighted counts."""
    rows = count_matrix(corpus).sign()
    rows = rows.multiply(1 / np.sqrt(np.maximum(rows.sum(axis=1), 1))[:, None])
    # Without damping, the first axes go to a few common words, or to a few rare ones.
    sums = rows.sum(axis=0)
    rows = rows.multiply(1 / np.sqrt(sums + sums.mean())).tocsr().astype(np.float32)
    axes = random.standard_normal((rows.shape[1], size + 10), np.float32)
    for _ in range(_POWER_STEPS):
        axes = np.linalg.qr(rows.T @ (rows @ axes)).Q
    projected = rows @ axes
    leading: Floats = axes @ np.linalg.eigh(projected.T @ projected).eigenvectors[:, ::-1][:, :size]
    return leading


def document_points(corpus: Corpus, vectors: Floats) -> Floats:
    """(D, dimensions): the direction of each document's word vectors, rare words counting more."""
    return unit_rows(count_matrix(corpus).sign() @ (unit_rows(vectors) * rarity(corpus)[:, None]))


def clusters(points: Floats, count: int, random: np.random.Generator) -> Ints:
    """Spherical k-means of unit rows: the best of a few runs on a sample."""
    sample = points[random.permutation(len(points))[:_SAMPLE]]
    runs = [_settled(sample, _spread(sample, count, random)) for _ in range(_RESTARTS)]
    best = max(runs, key=lambda centres: (sample @ centres.T).max(axis=1).sum())
    nearest: Ints = (points @ _settled(points, best).T).argmax(axis=1)
    return nearest


def cluster_topics(corpus: Corpus, members: Ints, count: int) -> Floats:
    """(K, V): each cluster's words, smoothed toward the whole text's."""
    counts = (grouping(members, count) @ count_matrix(corpus)).toarray()
    counts = counts + 0.02 + 0.05 * corpus.word_counts / count
    topics: Floats = (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    return topics


def _spread(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++."""
    chosen, apart = [], np.full(len(points), 2, np.float32)
    for _ in range(count):
        weights = np.maximum(apart, 1e-9, dtype=np.float64)
        tried = random.choice(len(points), 8, p=weights / weights.sum())
        after = np.minimum(apart, 1 - points[tried] @ points.T)
        best = after.sum(axis=1).argmin()
        chosen.append(tried[best])
        apart = after[best]
    return points[chosen]


def _settled(points: Floats, centres: Floats) -> Floats:
    members = np.full(len(points), -1)
    for _ in range(_STEPS):
        before, members = members, (points @ centres.T).argmax(axis=1)
        if (before == members).all():
            break
        centres = unit_rows(grouping(members, len(centres)).astype(np.float32) @ points + centres)
    return centres
