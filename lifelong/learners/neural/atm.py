"""ATM (Wang, Zhou and He 2019): topics that fool a Wasserstein critic of TF-IDF documents."""

from dataclasses import replace
from types import MappingProxyType

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.clusters import rarity
from lifelong.learners.neural.fitting import Outset, fit_network
from lifelong.learners.neural.layers import Linear, log_gamma, overlap, uniform
from lifelong.learners.neural.training import descend
from lifelong.learners.task import Fit, Progress, Task

HIDDEN = 32
_CONCENTRATION = 0.5
"""The sum of the Dirichlet's parameters."""
_GRADIENT_PENALTY = 10.0
_SLOPE = 3.0
"""The critic's slope along a typical word. The paper's 1 for all words together leaves it too flat
to see more than word frequencies."""
_OVERLAP_WEIGHT = 15.0
_CRITIC_RATE, _TABLE_RATE, _LAYER_RATE = 0.1, 0.03, 0.0003
_TOPIC_SLOTS, _WORD_SLOTS = 64, 2048
_LEAK = 0.2


def fit_atm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    return fit_network(Atm, task, topics, random, progress)


class TopicGenerator(nn.Module):
    """The paper's layers, as a correction to a table of topics, which can be given a start."""

    def __init__(self, first_topics: Tensor, hidden: int, stream: Generator):
        super().__init__()
        topics, words = first_topics.shape
        self.table = nn.Parameter(first_topics.log())
        self.first = Linear(topics, hidden, stream, scale=1)
        self.last = Linear(hidden, words, stream, scale=0)

    def topic_word(self) -> Tensor:
        """(K, V): the output for each topic alone."""
        hidden = functional.leaky_relu(self.first.weight + self.first.bias, _LEAK)
        hidden = functional.batch_norm(hidden, None, None, training=True)
        logits: Tensor = self.table + self.last(hidden / hidden.shape[1] ** 0.5)
        return logits.softmax(1)


class Critic(nn.Module):
    """Its methods take the first layer's output, which is linear in the document."""

    def __init__(self, words: int, hidden: int, stream: Generator):
        super().__init__()
        self.first = Linear(words, hidden, stream, scale=_SLOPE / 2)
        self.last = Linear(hidden, 1, stream)

    def score(self, sums: Tensor) -> Tensor:
        scores: Tensor = self.last(functional.leaky_relu(sums, _LEAK))
        return scores.mean()

    def slopes(self, sums: Tensor) -> Tensor:
        """(B,): the root mean square of the score's gradient to each document.

        The gradient is W·u for a short u, so WᵀW gives its length without a (B, V) array.
        """
        short, weight = torch.where(sums > 0, 1, _LEAK) * self.last.weight.T, self.first.weight
        return ((short @ (weight.T @ weight) * short).sum(1) / len(weight) + 1e-12).sqrt()


class Atm:
    carried = MappingProxyType(
        {
            "generator.table": 1,
            "generator.last.weight": 1,
            "generator.last.bias": 0,
            "critic.first.weight": 0,
            "": None,
        }
    )

    def __init__(self, outset: Outset):
        stream, (topics, words) = outset.stream, outset.topic_word.shape
        self.outset = outset
        self.rarity = torch.as_tensor(rarity(outset.corpus), device=stream.device)
        sizes = np.bincount(outset.members[outset.corpus.lengths > 0], minlength=topics) + 1
        self.shapes = outset.topic_word.new_tensor(_CONCENTRATION * sizes / sizes.sum())
        self.generator = TopicGenerator(outset.topic_word, HIDDEN, stream)
        self.critic = Critic(words, HIDDEN, stream)
        self.network = nn.ModuleDict({"generator": self.generator, "critic": self.critic})
        table, *layers = self.generator.parameters()
        groups = [{"params": [table], "lr": _TABLE_RATE}, {"params": layers, "lr": _LAYER_RATE}]
        self.optimiser = torch.optim.Adam(groups, betas=(0.5, 0.99), fused=True)
        self.critic_optimiser = torch.optim.Adam(
            self.critic.parameters(), _CRITIC_RATE, betas=(0.0, 0.999), fused=True
        )

    def step(self, rows: Tensor) -> Tensor:
        """Each batch trains the critic, and then the generator against it."""
        critic, stream, topic_word = self.critic, self.outset.stream, self.topic_word()
        batch = self.outset.bags.take(rows)
        proportions = log_gamma(self.shapes.expand(len(rows), -1), stream).softmax(1)
        forged = self._tf_idf(forgeries(batch, proportions, topic_word.detach(), stream))
        real, fake = critic.first(self._tf_idf(batch)), critic.first(forged)
        between = fake.lerp(real, uniform(stream, len(rows), 1))
        penalty = _GRADIENT_PENALTY * (critic.slopes(between) / _SLOPE - 1).square().mean()
        descend(self.critic_optimiser, critic.score(fake) - critic.score(real) + penalty)

        # Drawing words has no gradient, so the expected document's stands in for it.
        weighted = functional.normalize(topic_word * self.rarity, p=1)
        expected = proportions @ (weighted @ critic.first.weight.detach())
        score = critic.score(critic.first(forged).detach() + expected - expected.detach())
        loss = _OVERLAP_WEIGHT * overlap(topic_word) + self.outset.guidance(topic_word) - score
        descend(self.optimiser, loss)
        return loss

    def topic_word(self) -> Tensor:
        return self.generator.topic_word()

    def _tf_idf(self, bags: Bags) -> Bags:
        return bags.with_counts(bags.counts * self.rarity.index_select(0, bags.words)).scaled(1)


def forgeries(like: Bags, proportions: Tensor, topic_word: Tensor, stream: Generator) -> Bags:
    """Documents of the same sizes, with words drawn from the topics.

    A critic could tell the generator's dense distributions from documents by sparsity alone.
    """
    topics = _draw(proportions, like.rows, _TOPIC_SLOTS, stream)
    return replace(like, words=_draw(topic_word, topics, _WORD_SLOTS, stream))


def _draw(distributions: Tensor, rows: Tensor, slots: int, stream: Generator) -> Tensor:
    """A column from each named row, in constant time.

    Each row shares out its slots among its columns, rounding at random so that none is favoured.
    """
    sums = distributions.cumsum(1)
    bounds = (sums / sums[:, -1:] * slots + uniform(stream, len(sums), 1)).clamp_max(slots).int()
    owners = torch.repeat_interleave(functional.pad(bounds, (1, 0)).diff().flatten())
    picks = torch.randint(slots, rows.shape, generator=stream, device=stream.device)
    return owners.index_select(0, rows * slots + picks).long() % distributions.shape[1]
