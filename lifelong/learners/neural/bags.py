"""Bags of words as their non-zero counts. B is the number of bags, and Z of counts."""

from dataclasses import dataclass, replace
from typing import Any, Self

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
        cells = torch.arange(len(rows), device=rows.device) + (first - starts[:-1]).index_select(
            0, rows
        )
        words, counts = (each.index_select(0, cells) for each in (self.words, self.counts))
        return Bags(words, counts, rows, starts)

    def with_counts(self, counts: Tensor) -> Self:
        return replace(self, counts=counts)

    def sums(self, values: Tensor) -> Tensor:
        """(B,): a value for each count, summed by bag."""
        return values.new_zeros(len(self)).index_add(0, self.rows, values)

    def scaled(self, norm: int) -> Self:
        """Each bag at length one, by the L1 or L2 norm."""
        lengths = self.sums(self.counts**norm) ** (1 / norm)
        return self.with_counts(self.counts / lengths.clamp_min(1e-12).index_select(0, self.rows))

    def times(self, matrix: Tensor) -> Tensor:
        """(B, columns): the product with a (V, columns) matrix."""
        product: Tensor = _Product.apply(matrix, self)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    """`embedding_bag`, whose own gradient sorts the words and takes several times as long."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, bags: Bags) -> Tensor:
        context.bags, context.words = bags, len(matrix)
        return functional.embedding_bag(
            bags.words,
            matrix.detach(),
            bags.starts[:-1],
            mode="sum",
            per_sample_weights=bags.counts,
        )

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        bags = context.bags
        cells, shape = torch.stack([bags.words, bags.rows]), (context.words, len(bags))
        transposed = torch.sparse_coo_tensor(cells, bags.counts, shape, check_invariants=False)
        return torch.sparse.mm(transposed, gradients[0]), None
