"""The order in which a chain visits tokens, and the pieces that threads may sample at once.

Documents are dealt into P shards and words into P groups, which cuts the tokens into P × P cells.
A sweep is P rounds, and in round r shard s samples its tokens of word group (s + r) mod P. The
cells of a round share no document and no word, so they write to no common row. P follows from the
corpus alone, and so the result does not depend on the threads.
"""

from heapq import heapreplace

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus

_CELL_TOKENS = 120_000
"""Enough work to dwarf the waking of a thread."""
_MOST_SHARDS = 16
_STREAM_TOKENS = 64
_DEALT_DOCUMENTS = 256
"""Runs of documents are dealt in turn, so that an export sorted by product gives even cells."""


def shard_count(tokens: int) -> int:
    shards = 1
    while shards < _MOST_SHARDS and tokens >= (2 * shards) ** 2 * _CELL_TOKENS:
        shards *= 2
    return shards


def visiting_order(corpus: Corpus, shards: int, streams: int) -> tuple[Ints, list[int]]:
    """The tokens' positions, cell after cell and round after round, and each cell's bounds."""
    if shards == 1:
        return _interleaved(len(corpus.words), streams), [0, len(corpus.words)]
    of_document = (np.arange(len(corpus)) // _DEALT_DOCUMENTS % shards).astype(np.uint8)
    shard = np.repeat(of_document, corpus.lengths)
    cells = (_word_groups(corpus.word_counts, shards)[corpus.words] - shard) % shards
    cells = cells * shards + shard
    order, bounds = np.empty(len(cells), np.min_scalar_type(len(cells))), [0]
    for cell in range(shards**2):
        tokens = np.flatnonzero(cells == cell)
        bounds.append(bounds[-1] + len(tokens))
        order[bounds[-2] : bounds[-1]] = tokens[_tiled(len(tokens), streams)]
    return order, bounds


def _word_groups(counts: Ints, groups: int) -> Ints:
    """(V,): each word, from the commonest down, joins the group that has the fewest tokens."""
    sizes, found = [(0, group) for group in range(groups)], np.empty(len(counts), np.uint8)
    words = np.argsort(-counts, kind="stable")
    for word, count in zip(words.tolist(), counts[words].tolist(), strict=True):
        size, found[word] = sizes[0]
        heapreplace(sizes, (size + count, sizes[0][1]))
    return found


def _tiled(size: int, streams: int) -> Ints:
    """Interleave within tiles, since a cell's documents already lie far apart."""
    tile = streams * _STREAM_TOKENS
    whole = size - size % tile
    tiles = np.add.outer(np.arange(0, whole, tile), _interleaved(tile, streams))
    return np.append(tiles, whole + _interleaved(size - whole, streams))


def _interleaved(size: int, streams: int) -> Ints:
    """Cut the tokens into streams and take one from each in turn.

    A block then holds tokens of different documents, and only one document per stream has to be
    in the cache.
    """
    grid = np.arange(streams * -(-size // streams)).reshape(streams, -1).T.ravel()
    return grid[grid < size]
