"""Bags of words as their non-zero counts. B is the number of bags, and Z of counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lifelong.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Bags:
    words: Tensor
    """int64 (Z,), bag after bag."""
    counts: Tensor
    """float32 (Z,)."""
    rows: Tensor
    """int64 (Z,): each count's bag."""
    starts: Tensor
    """int64 (B + 1,)."""

    @classmethod
    def of(cls, corpus: Corpus, device: torch.device | str = "cpu") -> Self:
        """A bag for each document, empty ones included."""
        width = max(len(corpus.vocabulary), 1)
        cells = corpus.token_documents.astype(np.int64) * width + corpus.words
        cells, counts = np.unique(cells, return_counts=True)
        rows, words = np.divmod(cells, width)
        starts = rows.searchsorted(np.arange(len(corpus) + 1))
        arrays = (words, counts.astype(np.float32), rows, starts)
        return cls(*(torch.as_tensor(array, device=device) for array in arrays))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def take(self, chosen: Tensor) -> "Bags":
        """The bags at the given rows, in that order."""
        first = self.starts[chosen]
        sizes = self.starts[chosen + 1] - first
        starts = functional.pad(sizes.cumsum(0), (1, 0))
        rows = torch.repeat_interleave(sizes)
        cells = torch.arange(len(rows), device=rows.device) + (first - starts[:-1])[rows]
        return Bags(self.words[cells], self.counts[cells], rows, starts)

    def with_counts(self, counts: Tensor) -> Self:
        return replace(self, counts=counts)

    def sums(self, values: Tensor) -> Tensor:
        """(B,): a value for each count, summed by bag."""
        return values.new_zeros(len(self)).index_add(0, self.rows, values)

    def scaled(self, norm: int) -> Self:
        """Each bag at length one, by the L1 or L2 norm."""
        lengths = self.sums(self.counts**norm) ** (1 / norm)
        return self.with_counts(self.counts / lengths.clamp_min(1e-12)[self.rows])

    def times(self, matrix: Tensor) -> Tensor:
        """(B, columns): the product with a (V, columns) matrix."""
        return functional.embedding_bag(
            self.words, matrix, self.starts[:-1], mode="sum", per_sample_weights=self.counts
        )
