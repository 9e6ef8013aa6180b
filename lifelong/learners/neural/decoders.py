"""ECNTM's topics: Gaussians over word vectors or, for its ablation, free of them."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from lifelong.learners.neural.layers import normal
from lifelong.learners.neural.training import descend

_FITTING_STEPS, _FITTING_RATE = 40, 0.05


class GaussianTopics(nn.Module):
    """A word's weight is its own base rate times a mixture of diagonal Gaussians at its vector.

    A Gaussian is held as its precisions, its mean times those, and its height, so that the
    logarithms of all densities are one matrix product.
    """

    terms: Tensor

    def __init__(self, vectors: Tensor, first_topics: Tensor, components: int, stream: Generator):
        super().__init__()
        overall = first_topics.mean(0)
        vectors = vectors - overall @ vectors
        vectors = vectors / (overall @ vectors.square()).mean().sqrt().clamp_min(1e-6)
        self.register_buffer("terms", torch.cat([vectors, vectors.square() / -2], 1).T.contiguous())
        means = (first_topics @ vectors).expand(components, -1, -1)
        self.pulls = nn.Parameter(means / 2 + normal(stream, *means.shape) / 10)
        self.precisions = nn.Parameter(torch.full_like(self.pulls, -3.0))
        self.heights = nn.Parameter(means.new_zeros(*means.shape[:2], 1))
        self.base_rates = nn.Parameter(overall.log())
        optimiser = torch.optim.Adam(self.parameters(), _FITTING_RATE, fused=True)
        for _ in range(_FITTING_STEPS):
            descend(optimiser, -(first_topics * self.logits().log_softmax(1)).sum())

    def logits(self) -> Tensor:
        """(K, V)."""
        slopes = torch.cat([self.pulls, functional.softplus(self.precisions)], 2)
        return (slopes @ self.terms + self.heights).logsumexp(0) + self.base_rates


class FreeTopics(nn.Module):
    def __init__(self, first_topics: Tensor):
        super().__init__()
        self.table = nn.Parameter(first_topics.log())

    def logits(self) -> Tensor:
        return self.table
