"""Skip-gram word vectors and their sparse similarity matrix."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.records import WordVectors

DIMENSIONS = 200
NEIGHBOURS = 20
MAX_TOKENS = 2_000_000
"""Above this, an even sample of documents is read, so that a refresh has a bounded cost."""
_TOKEN_VISITS = 3_000_000
_BLOCK_CELLS = 2_000_000


def share_read(corpus: Corpus, tokens: int) -> Corpus:
    """What training reads of one corpus, when there are `tokens` in all."""
    return corpus.thinned(len(corpus.words) * MAX_TOKENS // max(tokens, 1))


def train_vectors(corpora: Sequence[Corpus]) -> WordVectors:
    """Train on one thread, the only way that gensim repeats itself."""
    from gensim.models import Word2Vec

    random = np.random.default_rng(0)
    tokens = sum(len(corpus.words) for corpus in corpora)
    sentences: list[list[str]] = []
    for corpus in corpora:
        sample = share_read(corpus, tokens)
        words = np.array(sample.vocabulary, object)[sample.words].tolist()
        bounds = sample.starts.tolist()
        sentences += [words[a:b] for a, b in pairwise(bounds) if b - a > 1]
    if not sentences:
        return WordVectors((), np.empty((0, DIMENSIONS), np.float32))
    model = Word2Vec(
        [sentences[i] for i in random.permutation(len(sentences))],
        vector_size=DIMENSIONS,
        sg=1,
        min_count=1,
        negative=3,
        alpha=0.05,
        epochs=int(np.clip(_TOKEN_VISITS // tokens, 1, 20)),
        workers=1,
    )
    return WordVectors(tuple(model.wv.index_to_key), centred(model.wv.vectors))


def unit_rows(matrix: Floats) -> Floats:
    """Scale each row to length one, so that dot products are cosines. Zero rows stay zero."""
    scaled: Floats = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return scaled


def centred(matrix: Floats) -> Floats:
    """Unit rows about their mean. Skip-gram vectors share a direction that tells nothing."""
    units = unit_rows(matrix)
    return unit_rows(units - units.mean(axis=0))


def nearest_neighbours(
    matrix: Floats, count: int = NEIGHBOURS, among: int | None = None
) -> tuple[Ints, Floats]:
    """Each row's nearest other rows and their cosines, best first: two (rows, count) arrays.

    With `among`, only that many of the first rows can be neighbours.
    """
    unit = unit_rows(matrix)
    count = max(0, min(count, len(unit) - 1))
    ids = np.empty((len(unit), count), np.int32)
    cosines = np.empty((len(unit), count), np.float32)
    rows = max(_BLOCK_CELLS // max(len(unit[:among]), 1), 64)
    for start in range(0, len(unit), rows):
        block = slice(start, start + rows)
        alike = unit[block] @ unit[:among].T
        np.fill_diagonal(alike[:, block], -np.inf)
        for rank in range(count):  # for so few, quicker than partitioning
            ids[block, rank] = alike.argmax(axis=1)
            best = np.arange(len(alike)), ids[block, rank]
            cosines[block, rank], alike[best] = alike[best], -np.inf
    return ids, cosines
