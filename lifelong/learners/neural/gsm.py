"""NTM's network: the Gaussian-softmax model and its stick-breaking variants, with sparse topics."""

from typing import Any, NamedTuple

import torch
from torch import Generator, Tensor, nn

from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.layers import (
    GaussianHead,
    Linear,
    broken_stick,
    leanings,
    mixture_surprise,
    normal,
)

TARGET_SPARSITY = 0.85
_TOPIC_RATE = 0.05
_ZERO = 1e-3
_SHARPNESS = 2.0


class Encoded(NamedTuple):
    proportions: Tensor
    """(B, K): θ."""
    kl: Tensor
    """(B,)."""


class Sticks(nn.Module):
    """RSB's input-free LSTM: each step gives the direction that decides one break."""

    def __init__(self, topics: int, stream: Generator):
        super().__init__()
        self.gates = Linear(topics, 4 * topics, stream)
        self.first = nn.Parameter(normal(stream, 2, 1, topics))

    def forward(self) -> Tensor:
        """(K - 1, K)."""
        hidden, cell = self.first
        steps = []
        for _ in range(hidden.shape[1] - 1):
            keep, write, show, content = self.gates(hidden).chunk(4, dim=1)
            cell = keep.sigmoid() * cell + write.sigmoid() * content.tanh()
            hidden = show.sigmoid() * cell.tanh()
            steps.append(hidden)
        return torch.cat(steps)


class SparseGSM(nn.Module):
    """Topic k is softmax(Φ_k + b), where most of Φ is zero; a document mixes the topics.

    `construction` says how z becomes θ: gsm, gsb or rsb.
    """

    strength: Tensor

    def __init__(
        self,
        words: int,
        topics: int,
        stream: Generator,
        hidden: int = 64,
        construction: str = "gsm",
    ):
        super().__init__()
        self.construction = construction
        self.first = Linear(words, hidden, stream, scale=0.1)
        self.second = Linear(hidden, hidden, stream)
        self.shortcut = Linear(words, topics, stream, scale=0)
        self.head = GaussianHead(hidden, topics, stream)
        self.sticks = Sticks(topics, stream) if construction == "rsb" else None
        self.deviations = nn.Parameter(normal(stream, topics, words) * 0.1)
        self.background = nn.Parameter(torch.zeros(words, device=stream.device))
        self.register_buffer("strength", torch.tensor(1e-5, device=stream.device))

    @torch.no_grad()
    def start_from(self, topic_word: Tensor) -> None:
        """Take (K, V) topics, and lean the encoder toward each word's own."""
        logs = topic_word.log()
        self.background.copy_(logs.median(0).values)
        self.deviations.copy_(logs - self.background)
        self.shortcut.weight.copy_(leanings(topic_word))

    def parameter_groups(self) -> list[dict[str, Any]]:
        """For Adam. The topics are logarithms, which have further to move than weights."""
        topics = {"deviations": self.deviations, "background": self.background}
        encoder = [weight for name, weight in self.named_parameters() if name not in topics]
        return [{"params": encoder, "lr": 0.005}, {"params": [*topics.values()], "lr": _TOPIC_RATE}]

    def encode(self, bags: Bags, stream: Generator | None = None) -> Encoded:
        """Draws from the posterior when given a stream, and otherwise takes its mean."""
        units = bags.scaled(2)
        hidden = self.second(self.first(units).relu()).relu()
        z, kl = self.head(hidden, stream, self.shortcut(units))
        logits = z * _SHARPNESS
        if self.construction == "gsm":
            return Encoded(logits.softmax(1), kl)
        breaks = logits[:, :-1]
        if self.sticks is not None:
            breaks = breaks + z @ self.sticks().T
        return Encoded(broken_stick(breaks), kl)

    def topic_word(self) -> Tensor:
        """(K, V): β."""
        return (self.deviations + self.background).softmax(1)

    def surprise(self, proportions: Tensor, bags: Bags) -> Tensor:
        """(B,): the reconstruction loss. With `Encoded.kl` it makes the negative ELBO."""
        return mixture_surprise(proportions, self.topic_word(), bags)

    def sparsity(self) -> Tensor:
        return (self.deviations.abs() < _ZERO).float().mean()

    @torch.no_grad()
    def sparsify(self, optimiser: torch.optim.Adam, target: float = TARGET_SPARSITY) -> None:
        """The penalty λ·Σ|Φ|, to follow each of the optimiser's steps. λ adapts toward the target.

        A proximal step leaves exact zeros, where a gradient would only shake weights around zero.
        """
        state = optimiser.state[self.deviations]
        noise = (state["exp_avg_sq"] / (1 - optimiser.defaults["betas"][1] ** state["step"])).sqrt()
        rate = next(
            group["lr"]
            for group in optimiser.param_groups
            if any(weight is self.deviations for weight in group["params"])
        )
        limit = rate * self.strength / (noise + 1e-8)
        self.deviations.sub_(self.deviations.clamp(-limit, limit))
        self.strength.mul_(2 ** ((target - self.sparsity()) / 2)).clamp_(1e-9, 0.1)
