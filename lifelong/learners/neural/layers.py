"""What the networks are made of. Every draw comes from a stream that the caller passes in."""

from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from lifelong.learners.neural.bags import Bags

_BOOST = 3


def normal(stream: Generator, *shape: int) -> Tensor:
    return torch.randn(shape, generator=stream, device=stream.device)


def uniform(stream: Generator, *shape: int) -> Tensor:
    return torch.rand(shape, generator=stream, device=stream.device)


class Linear(nn.Module):
    """Unlike `nn.Linear`, this leaves the global random state alone, and also takes bags."""

    def __init__(self, inputs: int, outputs: int, stream: Generator, scale: float | None = None):
        super().__init__()
        scale = inputs**-0.5 if scale is None else scale
        self.weight = nn.Parameter(normal(stream, inputs, outputs) * scale)
        self.bias = nn.Parameter(torch.zeros(outputs, device=stream.device))

    def forward(self, rows: Tensor | Bags) -> Tensor:
        if isinstance(rows, Bags):
            return rows.times(self.weight) + self.bias
        return torch.addmm(self.bias, rows, self.weight)


class Latent(NamedTuple):
    z: Tensor
    """(B, size)."""
    kl: Tensor
    """(B,): the divergence from the standard normal prior."""


class GaussianHead(nn.Module):
    """From a hidden layer to a draw of the posterior or, without a stream, to its mean."""

    def __init__(self, inputs: int, size: int, stream: Generator):
        super().__init__()
        self.mean = Linear(inputs, size, stream)
        self.log_variance = Linear(inputs, size, stream, scale=0)

    def forward(self, hidden: Tensor, stream: Generator | None, shift: Tensor) -> Latent:
        mean = self.mean(hidden) + shift
        log_variance = self.log_variance(hidden).clamp(-10, 4)
        kl = (mean.square() + log_variance.exp() - 1 - log_variance).sum(1) / 2
        if stream is None:
            return Latent(mean, kl)
        return Latent(mean + (log_variance / 2).exp() * normal(stream, *mean.shape), kl)


def broken_stick(logits: Tensor) -> Tensor:
    """(B, K) proportions from (B, K - 1) logits. Zeros break the stick into equal pieces."""
    later = torch.arange(logits.shape[1], 0, -1, device=logits.device)
    logits = logits - later.log()
    left = functional.pad(functional.logsigmoid(-logits).cumsum(1), (1, 0))
    return (left + functional.pad(functional.logsigmoid(logits), (0, 1))).exp()


def mixture_surprise(proportions: Tensor, topic_word: Tensor, bags: Bags) -> Tensor:
    """(B,): -Σ x ln θβ, worked out only where the count x is not zero."""
    word_topic = topic_word.T.contiguous()
    with torch.no_grad():
        given = word_topic.index_select(0, bags.words)
        chances = given.mul_(proportions.index_select(0, bags.rows)).sum(1) + 1e-12
        surprise = -bags.sums(bags.counts * chances.log())
    # This has the same gradient, by a sparse product instead of through (Z, K) arrays.
    tangent = -(proportions * bags.with_counts(bags.counts / chances).times(word_topic)).sum(1)
    return surprise + (tangent - tangent.detach())


def leanings(topic_word: Tensor) -> Tensor:
    """(V, K): how much of each word each topic has, beyond an even share."""
    return (topic_word / topic_word.sum(0)).T - 1 / len(topic_word)


def overlap(topic_word: Tensor) -> Tensor:
    """The mean cosine between topics, which is mostly a matter of shared top words."""
    topics = len(topic_word)
    return (functional.normalize(topic_word).sum(0).square().sum() - topics) / (topics**2 - topics)


def log_gamma(shapes: Tensor, stream: Generator) -> Tensor:
    """The logarithms of Gamma draws, with gradients to their shapes.

    Marsaglia and Tsang's proposal, at a shape raised so far that over 99% would be accepted, and
    brought back down by powers of uniform draws (Naesseth et al. 2017).
    """
    raised = shapes + _BOOST - 1 / 3
    roots = (1 + normal(stream, *shapes.shape) / (9 * raised).sqrt()).clamp_min(1e-3)
    steps = shapes[..., None] + torch.arange(_BOOST, device=shapes.device)
    lowering = uniform(stream, *steps.shape).clamp_min(1e-12).log() / steps
    return raised.log() + 3 * roots.log() + lowering.sum(-1)
