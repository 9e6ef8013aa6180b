"""Tokenised documents in flat arrays.

Shapes throughout the package: D documents, N tokens, V words, K topics.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, repeat
from typing import Self

import numpy as np

from lifelong.arrays import Flags, Floats, Ints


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
        words: list[int] = []
        starts = [0]
        for document in documents:
            words.extend(map(ids.__getitem__, document))
            starts.append(len(words))
        positions = range(len(starts) - 1) if reviews is None else reviews
        return cls(
            tuple(ids),
            np.array(words, np.int32),
            np.array(starts, np.int64),
            np.array(positions, np.int32),
        )

    def __len__(self) -> int:
        return len(self.reviews)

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
        return np.bincount(self.words, minlength=len(self.vocabulary))

    @property
    def token_documents(self) -> Ints:
        """int32 (N,): each token's document."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def ids_of(self, words: Sequence[str]) -> Ints:
        """Each word's id here, or -1."""
        return np.fromiter(map(self.index.get, words, repeat(-1)), np.int32, len(words))

    def pruned(self, min_count: int) -> "Corpus":
        """Drop the words seen fewer than `min_count` times."""
        kept = self.word_counts >= min_count
        ids = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)
        return self.renumbered(tuple(compress(self.vocabulary, kept.tolist())), ids)

    def onto(self, vocabulary: Sequence[str]) -> "Corpus":
        """Renumber by another vocabulary, dropping the words that it lacks."""
        other = replace(self, vocabulary=tuple(vocabulary))
        if other.vocabulary == self.vocabulary:
            return self
        return self.renumbered(other.vocabulary, other.ids_of(self.vocabulary))

    def renumbered(self, vocabulary: tuple[str, ...], ids: Ints) -> "Corpus":
        """Give word w the id `ids[w]` in another vocabulary, or drop it if that is -1."""
        words = ids[self.words]
        return replace(self, vocabulary=vocabulary, words=words).keep_tokens(words >= 0)

    def keep_tokens(self, kept: Flags) -> "Corpus":
        """Keep the flagged tokens, and every document."""
        before = np.concatenate([[0], np.cumsum(kept)])
        return replace(self, words=self.words[kept], starts=before[self.starts])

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
        kept = np.arange(len(self) + 1) * tokens // len(self.words)
        return self.keep_documents(np.diff(kept) > 0)

    def distinct(self) -> "Corpus":
        """Each document's words once, in order of id."""
        size = max(len(self.vocabulary), 1)
        cells = np.sort(self.token_documents * np.int64(size) + self.words)
        ordered = Corpus(
            self.vocabulary, (cells % size).astype(np.int32), self.starts, self.reviews
        )
        return ordered.keep_tokens(np.diff(cells, prepend=-1) > 0)

    def extended(self, more: "Corpus", first_review: int) -> "Corpus":
        """Append documents whose reviews start at `first_review`. Known words keep their ids."""
        fresh = tuple(word for word in more.vocabulary if word not in self.index)
        more = more.onto(self.vocabulary + fresh)
        return Corpus(
            more.vocabulary,
            np.concatenate([self.words, more.words]),
            np.concatenate([self.starts, more.starts[1:] + len(self.words)]),
            np.concatenate([self.reviews, more.reviews + np.int32(first_review)]),
        )
