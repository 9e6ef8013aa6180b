"""ECNTM's encoder: from a document's words and sentence embedding to its topics."""

from dataclasses import replace
from math import log, pi

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.layers import GaussianHead, Linear, leanings, log_gamma
from lifelong.learners.neural.runtime import steady_arithmetic, weights_from_bytes
from lifelong.topics import Topics

_HIDDEN = 64
_CONTROLLER_KL = 0.1
"""At full weight, the K divergences outweigh a short text, and the controller is only noise."""
_FIRST_PULL = 5.0
_BLOCK = 4096


class Encoder(nn.Module):
    centre: Tensor

    def __init__(self, words: int, dimensions: int, topics: int, stream: Generator):
        super().__init__()
        self.words = Linear(words, _HIDDEN, stream, scale=0.1)
        self.meaning = Linear(dimensions, _HIDDEN, stream, scale=0.3)
        self.joined = Linear(2 * _HIDDEN, _HIDDEN, stream)
        self.head = GaussianHead(_HIDDEN, topics, stream)
        self.controller = Linear(_HIDDEN, 2 * topics, stream, scale=0)
        self.word_shortcut = Linear(words, topics, stream, scale=0)
        self.meaning_shortcut = Linear(dimensions, topics, stream, scale=0)
        self.register_buffer("centre", torch.zeros(dimensions, device=stream.device))

    @torch.no_grad()
    def start_from(self, topic_word: Tensor, directions: Tensor) -> None:
        """Lean toward each word's own topics, and the topics' (K, dimensions) mean meanings."""
        self.word_shortcut.weight.copy_(leanings(topic_word))
        self.meaning_shortcut.weight.copy_(_FIRST_PULL * directions.T)

    def meanings(self, embeddings: Tensor) -> Tensor:
        """What sets each sentence apart from its domain's."""
        return functional.normalize(embeddings.float() - self.centre)

    def forward(
        self, bags: Bags, meanings: Tensor, stream: Generator | None
    ) -> tuple[Tensor, Tensor]:
        """(B, K) proportions and (B,) divergences. Without a stream, the posterior's means."""
        units = bags.scaled(2)
        both = torch.cat([self.words(units), self.meaning(meanings)], 1)
        hidden = self.joined(both.tanh()).tanh()
        shift = self.word_shortcut(units) + self.meaning_shortcut(meanings)
        z, kl = self.head(hidden, stream, shift)
        # The controller c = G₁ / (G₁ + G₂) is a Beta draw, and θ is softmax(z) times c, rescaled.
        shapes = (self.controller(hidden) + 1).clamp(log(0.01), log(100)).exp()
        on, off = (shapes.log() if stream is None else log_gamma(shapes, stream)).chunk(2, dim=1)
        proportions = (2 * z + functional.logsigmoid(on - off)).softmax(1)
        return proportions, kl + _CONTROLLER_KL * beta_divergence(*shapes.chunk(2, dim=1)).sum(1)


def beta_divergence(a: Tensor, b: Tensor) -> Tensor:
    """KL(Beta(a, b) ‖ Beta(½, ½)), whose prior favours a topic being wholly on or off."""
    both = a + b
    normalisers = log(pi) + both.lgamma() - a.lgamma() - b.lgamma()
    spreads = (a - 0.5) * a.digamma() + (b - 0.5) * b.digamma()
    return normalisers + spreads + (1 - both) * both.digamma()


@torch.no_grad()
def encoded(topics: Topics, corpus: Corpus) -> Floats:
    """(D, K): the stored encoder's proportions; zeros where none of a document's words is known."""
    state = weights_from_bytes(topics.state["encoder"].tobytes())
    if len(state["centre"]) == 1:
        corpus = replace(corpus, embeddings=None)
    embeddings, corpus = embeddings_of(corpus), corpus.onto(topics.vocabulary)
    if embeddings.shape[1] != len(state["centre"]):
        raise LifelongError("the sentence model is not the one that the topics were learned with")
    encoder = Encoder(len(topics.vocabulary), embeddings.shape[1], len(topics), Generator())
    encoder.load_state_dict(state)
    bags = Bags.of(corpus)
    with steady_arithmetic():
        blocks = [
            encoder(bags.take(rows), encoder.meanings(embeddings[rows]), None)[0]
            for rows in torch.split(torch.arange(len(bags)), _BLOCK)
        ]
    known: Floats = torch.cat(blocks).numpy() * (corpus.lengths > 0)[:, None]
    return known


def embeddings_of(corpus: Corpus) -> Tensor:
    """Without a sentence model, every document has the same one."""
    if corpus.embeddings is None:
        return torch.zeros(len(corpus), 1)
    return torch.tensor(corpus.embeddings)
