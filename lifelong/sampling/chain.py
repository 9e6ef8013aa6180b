"""A Markov chain over one corpus's topic assignments."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import PART_TOKENS, Corpus
from lifelong.sampling.lanes import lane_rows
from lifelong.sampling.shards import shard_count, visiting_order
from lifelong.sampling.sweep import (
    MAX_BLOCK,
    Documents,
    Promotions,
    Scratch,
    Tokens,
    Urn,
    fill_urn,
    recount,
    sweep,
)

_MIN_BLOCKS = 32
"""A block is at most this small a part of the corpus, so that stale counts stay negligible."""
_BATCH_WEIGHTS = 200_000_000
"""Topic weights computed between returns to Python, where Ctrl-C is heard: about 50 ms."""
_SHARDED_BATCH = 20
"""A sharded chain rebuilds its promoted balls after this many sweeps: one thread does that."""


def promotions(sources: Ints, targets: Ints, topics: Ints, amounts: Floats) -> Promotions:
    """The urn's links, in the types that the kernel is compiled for."""
    ids = (np.array(column, np.int32) for column in (sources, targets, topics))
    return Promotions(next(ids), next(ids), next(ids), np.array(amounts, np.float32))


NO_PROMOTIONS = promotions(*np.empty((4, 0)))


def empty_urn(words: int, topics: int) -> Urn:
    counts, prior, added, balls = (lane_rows(words, topics) for _ in range(4))
    prior[:, topics:] = 1  # padding weighs nothing by other means, and must not be 0 / 0
    return Urn(counts, prior, added, balls, masses=lane_rows(1, topics)[0])


class Chain:
    """Collapsed Gibbs sampling with a generalised Pólya urn.

    `doc_prior` (α, shape (K,)) and `word_prior` (β, shape (V, K)) may be written to between runs,
    and `promotions` replaced. `doc_topic` (D, K) and `word_topic` (V, K) are live.
    """

    def __init__(
        self,
        corpus: Corpus,
        topics: int,
        doc_prior: Floats | float,
        word_prior: Floats | float,
        random: np.random.Generator,
        assignments: Ints | None = None,
        threads: int = 1,
    ) -> None:
        """Start from `assignments`, a topic for each token of the corpus, or else at random."""
        size, words = len(corpus.words), len(corpus.vocabulary)
        self.topics = topics
        self.promotions = NO_PROMOTIONS
        self._block = int(np.clip(size // _MIN_BLOCKS, 1, MAX_BLOCK))
        shards = shard_count(size)
        self._threads = min(threads, shards)
        self._order, bounds = visiting_order(corpus, shards, self._block)
        self._counters = lane_rows(shards, 1, np.uint64)  # a row each, to share no cache line
        self._counters[:, 0] = random.integers(2**64, size=shards, dtype=np.uint64)
        self._tokens = Tokens(
            np.pad(corpus.token_documents[self._order], (0, MAX_BLOCK)).view(np.uint32),
            np.pad(corpus.words[self._order], (0, MAX_BLOCK)).view(np.uint32),
            np.zeros(size + MAX_BLOCK, np.float32),
        )
        count_type = np.min_scalar_type(corpus.lengths.max(initial=0))
        self._documents = Documents(
            lane_rows(len(corpus), topics, count_type), lane_rows(1, topics)[0]
        )
        self._urn = empty_urn(words, topics)
        self._scratches = [Scratch.empty(topics) for _ in range(shards)]
        cells = [
            Tokens._make(column[start : end + MAX_BLOCK] for column in self._tokens)
            for start, end in pairwise(bounds)
        ]
        self._rounds = [cells[first : first + shards] for first in range(0, len(cells), shards)]

        self._live = Tokens._make(column[:size] for column in self._tokens)
        self.doc_topic = self._documents.counts[:, :topics]
        self.word_topic = self._urn.counts[:, :topics]
        self.doc_prior = self._documents.prior[:topics]
        self.word_prior = self._urn.prior[:, :topics]
        self.doc_prior[:] = doc_prior
        self.word_prior[:] = word_prior
        if assignments is None:
            assignments = random.integers(topics, size=size, dtype=np.int32)
        self.assign(assignments)

    @property
    def arguments(self) -> tuple[int, int, Tokens, Documents, Urn, Promotions, Scratch, Ints]:
        """What `sweep` takes after the number of sweeps, for kernels that call it themselves."""
        state = self._tokens, self._documents, self._urn, self.promotions
        return self._block, self.topics, *state, self._scratches[0], self._counters[0]

    def run(self, sweeps: int, report: Callable[[int], None] = lambda sweeps: None) -> None:
        """Sweep in short batches, telling `report` the size of each."""
        batch = max(1, _BATCH_WEIGHTS // (len(self._order) * len(self._urn.masses) + 1))
        if sharded := len(self._rounds) > 1:
            batch = _SHARDED_BATCH
        for done in range(0, sweeps, batch):
            size = min(batch, sweeps - done)
            fill_urn(self._urn, self.promotions)
            for scratch in self._scratches:
                scratch.gained[:] = 0
            if sharded:
                self._sweep_shards(size, report)
            else:
                sweep(size, *self.arguments)
            recount(self._urn)
            report(size)

    def _sweep_shards(self, sweeps: int, report: Callable[[int], None]) -> None:
        """A round's shards share only the topics' sizes, which are brought together after it."""
        state = self._documents, self._urn, NO_PROMOTIONS
        gains = [scratch.gained for scratch in self._scratches]
        shards = len(self._rounds)
        # A thread keeps to the same word groups, whose rows then stay in its core's cache.
        mine, *theirs = (part.tolist() for part in np.array_split(range(shards), self._threads))

        def sample(turn: int, groups: list[int]) -> None:
            cells = self._rounds[turn]
            for group in groups:
                shard = (group - turn) % shards
                own = self._scratches[shard], self._counters[shard]
                sweep(1, self._block, self.topics, cells[shard], *state, *own)

        with ThreadPoolExecutor(self._threads) as pool:
            for turn in list(range(shards)) * sweeps:
                before = gains[0].copy()
                others = [pool.submit(sample, turn, groups) for groups in theirs]
                sample(turn, mine)
                for other in others:
                    other.result()
                after = sum((gained - before for gained in gains), before)
                for gained in gains:
                    gained[:] = after
                report(0)

    def assignments(self) -> Ints:
        """(N,): each token's topic, in the corpus's order."""
        topics = np.empty(len(self._order), np.int32)
        topics[self._order] = self._live.topics
        return topics

    def assign(self, assignments: Ints) -> None:
        """Put each token of the corpus in the given topic, and recount."""
        documents, words, stored = self._live
        stored[:] = assignments[self._order]
        for rows, counts in ((documents, self._documents.counts), (words, self._urn.counts)):
            counts.fill(0)
            for start in range(0, len(rows), PART_TOKENS):
                part = slice(start, start + PART_TOKENS)
                cells = rows[part] * np.int64(counts.shape[1]) + stored[part].astype(np.int64)
                np.add.at(counts.ravel(), cells, counts.dtype.type(1))

    def urn(self) -> Floats:
        """(V, K): m_kw, the counts with the word prior and the promoted balls."""
        fill_urn(self._urn, self.promotions)
        return self._urn.balls[:, : self.topics].copy()
