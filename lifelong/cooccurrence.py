"""Which words share documents, and how well topics predict it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.sampling.compiling import kernel
from lifelong.sampling.lanes import count_bits

_PAIR_BUDGET = 20_000_000
_PIECE_WORDS = 6, 48
"""Pairs grow as the square of a document's length, so long ones are dealt into pieces: as large
as the budget allows, within these bounds."""
_BLENDS = (0.1, 0.25, 0.5, 0.75, 0.9)


@dataclass(frozen=True, eq=False)
class Bags:
    """Sets of words, in which a pair counts for the product of its two tokens' weights."""

    corpus: Corpus
    weights: Floats
    """(N,)."""

    @classmethod
    def of(cls, corpus: Corpus, damping: float) -> "Bags":
        """Weigh a pair by its document's length to the power of -`damping`.

        The pairs of one document are not independent evidence, the less so the more there are.
        """
        limit = int(np.clip(2 * _PAIR_BUDGET // (len(corpus.words) + 1), *_PIECE_WORDS))
        dealt = (_dealt(part.distinct(), limit) for part in corpus.parts())
        pieces = Corpus.joined(corpus.vocabulary, dealt)
        weights = np.maximum(pieces.lengths - 1, 1).astype(np.float32) ** (-damping / 2)
        return cls(pieces, np.repeat(weights, pieces.lengths))

    @classmethod
    def joined(cls, parts: Sequence["Bags"]) -> "Bags":
        """All of the bags, which share a vocabulary."""
        corpus = Corpus.joined(parts[0].corpus.vocabulary, (part.corpus for part in parts))
        return cls(corpus, np.concatenate([part.weights for part in parts]))

    def scaled(self, factors: Floats) -> "Bags":
        """Multiply each word's weights by its factor."""
        weights = self.weights * factors.astype(np.float32)[self.corpus.words]
        return Bags(self.corpus, weights.astype(np.float32, copy=False))

    def worth(self, tokens: float) -> "Bags":
        """Scale all weights so that the degrees sum to `tokens`."""
        factor = np.sqrt(tokens / (self.degrees.sum() or tokens))
        return Bags(self.corpus, self.weights * np.float32(factor))

    @cached_property
    def degrees(self) -> Floats:
        """(V,): the weight of all pairs that hold each word."""
        degrees = np.zeros(len(self.corpus.vocabulary))
        _add_degrees(degrees, self.corpus.words, self.corpus.starts, self.weights)
        return degrees

    def pairs(self) -> "Pairs":
        corpus, size = self.corpus, len(self.corpus.vocabulary)
        ends = np.concatenate([[0], corpus.word_counts.cumsum()])
        places = np.empty((len(corpus.words), 2), np.uint32)
        _list_tokens(places, ends.copy(), corpus.words, corpus.starts)
        # Pages that are never written cost nothing, so the results are not cut to size by copying.
        most = min(int(corpus.lengths @ (corpus.lengths - 1)), size * size) // 2 + 1
        partners, totals = np.empty(most, np.uint32), np.empty(most, np.float32)
        starts, sums = np.zeros(size + 1, np.int64), np.zeros(size, np.float32)
        _count_pairs((starts, partners, totals), sums, places, ends, corpus.words, self.weights)
        return Pairs(starts, partners[: starts[-1]], totals[: starts[-1]])


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each pair of different words once, as a sparse lower triangle."""

    starts: Ints
    """(V + 1,): word w's partners are `partners[starts[w] : starts[w + 1]]`."""
    partners: Ints
    weights: Floats

    @cached_property
    def words(self) -> Ints:
        """Each pair's other word."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def frequencies(self) -> Floats:
        """(V,): each word's share of the pairs' ends."""
        size = len(self.starts) - 1
        ends = sum(np.bincount(end, self.weights, size) for end in (self.words, self.partners))
        return np.asarray(ends / max(np.sum(ends), 1e-30), np.float32)


def pair_gain(given_word: Floats, pairs: Pairs) -> float:
    """Nats by which topics beat word frequency at predicting a word's companions.

    `given_word` is P(topic | word), (V, K). The topics are blended with word frequency as far as
    helps them, so topics that tell nothing score 0 however sharp they are.
    """
    if not len(pairs.weights):
        return 0.0
    frequency = pairs.frequencies
    roots = (given_word / np.sqrt(frequency @ given_word + 1e-30)).astype(np.float32)
    # A word is never its own companion, so the rest of its prediction is scaled up.
    rest = np.maximum(1 - frequency * np.square(roots).sum(axis=1), 1e-3)
    roots *= np.sqrt((1 - frequency) / rest)[:, None]
    products = np.zeros(len(pairs.weights), np.float32)
    _add_products(products, np.ascontiguousarray(roots), pairs.words, pairs.partners)
    excess = products - 1
    gains = (pairs.weights @ np.log1p(blend * excess) for blend in _BLENDS)
    return max(0.0, float(max(gains) / pairs.weights.sum()))


def documents_holding(corpus: Corpus, groups: Ints) -> Floats:
    """(G, C, C): the documents that hold both words of each pair within a row of (G, C) word ids.

    The diagonal counts each word alone. An id of -1 is a word that no document holds.
    """
    wanted, rows = np.unique(groups, return_inverse=True)
    row_of_word = np.full(len(corpus.vocabulary), -1, np.int32)
    row_of_word[wanted[wanted >= 0]] = np.flatnonzero(wanted >= 0)
    bits = np.zeros((len(wanted), len(corpus) // 64 + 1), np.uint64)
    _mark_documents(bits, row_of_word, corpus.words, corpus.starts)
    both = np.empty((*groups.shape, groups.shape[1]), np.float32)
    _count_shared(both, bits, np.ascontiguousarray(rows))
    return both


def _dealt(corpus: Corpus, limit: int) -> Corpus:
    """Deal the words of each longer document, like cards, into pieces of at most `limit`."""
    if corpus.lengths.max(initial=0) <= limit:
        return corpus
    pieces = -(-corpus.lengths // limit)
    documents = corpus.token_documents
    piece = (pieces.cumsum() - pieces)[documents] + np.arange(len(documents)) % pieces[documents]
    words = corpus.words[np.argsort(piece, kind="stable")]
    starts = np.concatenate([[0], np.bincount(piece).cumsum()])
    return Corpus(corpus.vocabulary, words, starts, np.repeat(corpus.reviews, pieces))


@kernel
def _add_degrees(degrees: Floats, words: Ints, starts: Ints, weights: Floats) -> None:
    for bag in range(len(starts) - 1):
        whole = 0.0
        for token in range(starts[bag], starts[bag + 1]):
            whole += weights[token]
        for token in range(starts[bag], starts[bag + 1]):
            degrees[words[token]] += weights[token] * (whole - weights[token])


@kernel
def _list_tokens(places: Ints, next_place: Ints, words: Ints, starts: Ints) -> None:
    """Fill each word's run of `places` with its tokens, each after the first token of its bag."""
    for bag in range(len(starts) - 1):
        for token in range(starts[bag], starts[bag + 1]):
            place = next_place[words[token]]
            places[place, 0], places[place, 1] = starts[bag], token
            next_place[words[token]] += 1


@kernel
def _count_pairs(
    pairs: tuple[Ints, Ints, Floats],
    sums: Floats,
    places: Ints,
    ends: Ints,
    words: Ints,
    weights: Floats,
) -> None:
    """Word by word, sum the weights of the tokens before it in its bags, which are sorted."""
    (rows, partners, totals), found = pairs, 0
    for word in range(len(sums)):
        for place in range(ends[word], ends[word + 1]):
            first, token = places[place, 0], places[place, 1]
            for other in range(first, token):
                partner = np.uint32(words[other])
                partners[found] = partner
                before = sums[partner]
                sums[partner] = before + weights[other] * weights[token]
                found += (before == 0) & (sums[partner] > 0)
        for entry in range(rows[word], found):
            totals[entry], sums[partners[entry]] = sums[partners[entry]], 0
        rows[word + 1] = found


@kernel
def _add_products(products: Floats, rows: Floats, first: Ints, second: Ints) -> None:
    for i in range(len(first)):
        for k in range(rows.shape[1]):
            products[i] += rows[first[i], k] * rows[second[i], k]


@kernel
def _mark_documents(bits: Ints, row_of_word: Ints, words: Ints, starts: Ints) -> None:
    for document in range(len(starts) - 1):
        for token in range(starts[document], starts[document + 1]):
            row = row_of_word[words[token]]
            if row >= 0:
                bits[row, document // 64] |= np.uint64(1) << np.uint64(document % 64)


@kernel
def _count_shared(both: Floats, bits: Ints, rows: Ints) -> None:
    for group in range(len(rows)):
        for a in range(rows.shape[1]):
            for b in range(a + 1):
                first, second, shared = bits[rows[group, a]], bits[rows[group, b]], np.uint64(0)
                for i in range(len(first)):
                    shared += count_bits(first[i] & second[i])
                both[group, a, b] = both[group, b, a] = shared
