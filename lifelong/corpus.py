"""Tokenised documents in flat arrays.

Shapes throughout the package: D documents, N tokens, V words, K topics.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, pairwise, repeat
from typing import Self

import numpy as np

from lifelong.arrays import Flags, Floats, Ints

PART_TOKENS = 250_000
"""A large corpus is worked on in parts of this size, so that temporary arrays stay small."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents as word ids. A document that loses all its words keeps its row."""

    vocabulary: tuple[str, ...]
    words: Ints
    """int32 (N,): every token's word id, document after document."""
    starts: Ints
    """int64 (D + 1,): document d is `words[starts[d] : starts[d + 1]]`."""
    reviews: Ints
    """int32 (D,): the position in its domain of each document's review, never falling."""
    embeddings: Floats | None = None
    """(D, dimensions): each document's sentence embedding, for a learner that reads them."""

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]], reviews: Sequence[int] | None = None) -> Self:
        """Number words as they first appear. By default each document is its own review."""
        ids: defaultdict[str, int] = defaultdict(count().__next__)
        words, starts = array("i"), array("q", [0])
        for document in documents:
            words.extend(map(ids.__getitem__, document))
            starts.append(len(words))
        positions = range(len(starts) - 1) if reviews is None else reviews
        return cls(tuple(ids), np.asarray(words), np.asarray(starts), np.array(positions, np.int32))

    @classmethod
    def joined(cls, vocabulary: tuple[str, ...], parts: Iterable["Corpus"]) -> Self:
        """The documents of parts that use the vocabulary's ids. No part need outlive its turn."""
        # Unlike np.concatenate, these grow in place.
        words, starts, reviews, embeddings = array("i"), array("q", [0]), array("i"), []
        for part in parts:
            ends = part.starts[1:] + len(words)
            for column, more in ((words, part.words), (starts, ends), (reviews, part.reviews)):
                column.frombytes(np.asarray(more, column.typecode).tobytes())
            embeddings += [] if part.embeddings is None else [part.embeddings]
        rows = np.concatenate(embeddings) if embeddings else None
        return cls(vocabulary, np.asarray(words), np.asarray(starts), np.asarray(reviews), rows)

    def __len__(self) -> int:
        return len(self.reviews)

    def parts(self) -> Iterator["Corpus"]:
        """Views of about `PART_TOKENS` each, cut between reviews."""
        marks = self.starts.searchsorted(range(PART_TOKENS, len(self.words), PART_TOKENS), "right")
        cuts = self.reviews.searchsorted(self.reviews[marks - 1]).tolist()
        if not any(cuts):
            return iter([self])
        return (self.between(*ends) for ends in pairwise(sorted({0, *cuts, len(self)})))

    def between(self, first: int, end: int) -> "Corpus":
        """A view of the documents from `first` up to `end`."""
        starts = self.starts[first : end + 1]
        return Corpus(
            self.vocabulary,
            self.words[starts[0] : starts[-1]],
            starts - starts[0],
            self.reviews[first:end],
            None if self.embeddings is None else self.embeddings[first:end],
        )

    def document(self, row: int) -> list[str]:
        return [self.vocabulary[w] for w in self.words[self.starts[row] : self.starts[row + 1]]]

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.vocabulary, count()))

    @cached_property
    def lengths(self) -> Ints:
        """(D,): tokens in each document."""
        return np.diff(self.starts)

    @cached_property
    def word_counts(self) -> Ints:
        """(V,): tokens of each word."""
        counts = np.zeros(len(self.vocabulary), np.int64)
        for part in self.parts():
            counts += np.bincount(part.words, minlength=len(counts))
        return counts

    @property
    def token_documents(self) -> Ints:
        """int32 (N,): each token's document."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def ids_of(self, words: Sequence[str]) -> Ints:
        """Each word's id here, or -1."""
        return np.fromiter(map(self.index.get, words, repeat(-1)), np.int32, len(words))

    def pruned(self, min_count: int) -> "Corpus":
        """Drop the words seen fewer than `min_count` times."""
        return self.renumbered(*self.common_words(min_count))

    def common_words(self, min_count: int) -> tuple[tuple[str, ...], Ints]:
        """Those seen at least `min_count` times, and each word's id among them or -1."""
        kept = self.word_counts >= min_count
        ids = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)
        return tuple(compress(self.vocabulary, kept.tolist())), ids

    def onto(self, vocabulary: Sequence[str]) -> "Corpus":
        """Renumber by another vocabulary, dropping the words that it lacks."""
        other = replace(self, vocabulary=tuple(vocabulary))
        if other.vocabulary == self.vocabulary:
            return self
        return self.renumbered(other.vocabulary, other.ids_of(self.vocabulary))

    def renumbered(self, vocabulary: tuple[str, ...], ids: Ints) -> "Corpus":
        """Give word w the id `ids[w]` in another vocabulary, or drop it if that is -1."""
        parts = (replace(part, words=ids.take(part.words)) for part in self.parts())
        return Corpus.joined(vocabulary, (part.keep_tokens(part.words >= 0) for part in parts))

    def keep_tokens(self, kept: Flags) -> "Corpus":
        """Keep the flagged tokens, and every document."""
        dropped_before = np.flatnonzero(~kept).searchsorted(self.starts)
        return replace(self, words=self.words[kept], starts=self.starts - dropped_before)

    def keep_documents(self, kept: Flags) -> "Corpus":
        """Keep the flagged documents, and the whole vocabulary."""
        starts = np.concatenate([[0], np.cumsum(self.lengths[kept])])
        words = self.words[np.repeat(kept, self.lengths)]
        embeddings = None if self.embeddings is None else self.embeddings[kept]
        return Corpus(self.vocabulary, words, starts, self.reviews[kept], embeddings)

    def thinned(self, tokens: int) -> "Corpus":
        """Evenly spaced documents with about this many tokens in all, or all if there are fewer."""
        if len(self.words) <= tokens:
            return self

        def thin(part: Corpus) -> Corpus:
            kept = np.arange(len(part) + 1) * tokens // len(self.words)
            return part.keep_documents(np.diff(kept) > 0)

        return Corpus.joined(self.vocabulary, map(thin, self.parts()))

    def distinct(self) -> "Corpus":
        """Each document's words once, in order of id."""

        def once(part: Corpus) -> Corpus:
            cells = np.sort(part.token_documents.astype(np.int64) << 32 | part.words)
            ordered = Corpus((), cells.astype(np.int32), part.starts, part.reviews)
            return ordered.keep_tokens(np.diff(cells, prepend=-1) > 0)

        return Corpus.joined(self.vocabulary, map(once, self.parts()))

    def extended(self, more: "Corpus", first_review: int) -> "Corpus":
        """Append documents whose reviews start at `first_review`. Known words keep their ids."""
        fresh = tuple(word for word in more.vocabulary if word not in self.index)
        more = more.onto(self.vocabulary + fresh)
        later = replace(more, reviews=more.reviews + np.int32(first_review))
        return Corpus.joined(more.vocabulary, [*self.parts(), later])
