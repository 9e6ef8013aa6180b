"""ECNTM (Liu et al. 2024): words and a sentence embedding in, a topic controller, Gaussians out."""

from types import MappingProxyType

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lifelong.errors import LifelongError
from lifelong.learners.neural.decoders import FreeTopics, GaussianTopics
from lifelong.learners.neural.encoder import Encoder, embeddings_of
from lifelong.learners.neural.fitting import Outset, fit_network
from lifelong.learners.neural.layers import mixture_surprise, overlap
from lifelong.learners.neural.training import descend
from lifelong.learners.task import Fit, Progress, Task

_COMPONENTS = {"mixture": 4, "gaussian": 1}
_ENCODER_RATE, _DECODER_RATE = 0.003, 0.03
_CONCENTRATION = 10.0
"""Of a topic's sentence embeddings about its direction."""
_MEANING_WEIGHT = 0.3
"""Explaining a document's embedding counts for this share of explaining its words."""


def fit_ecntm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    if task.settings.reads_sentences and task.corpus.embeddings is None:
        raise LifelongError('ecntm needs sentence embeddings, or the sentence model "none"')
    return fit_network(Ecntm, task, topics, random, progress)


class Meanings(nn.Module):
    """Each topic as a von Mises-Fisher distribution of sentence embeddings."""

    def __init__(self, meanings: Tensor, members: Tensor, topics: int):
        super().__init__()
        sums = meanings.new_zeros(topics, meanings.shape[1]).index_add(0, members, meanings)
        self.directions = nn.Parameter(functional.normalize(sums))

    def surprise(self, proportions: Tensor, meanings: Tensor) -> Tensor:
        """(B,), up to a constant."""
        closeness = _CONCENTRATION * meanings @ functional.normalize(self.directions).T
        return -((proportions + 1e-12).log() + closeness).logsumexp(1)


class Ecntm:
    # The decoder is fitted afresh, since the word vectors change with the text.
    carried = MappingProxyType(
        {"encoder.words.weight": 0, "encoder.word_shortcut.weight": 0, "encoder.": None}
    )

    def __init__(self, outset: Outset):
        stream, (topics, words) = outset.stream, outset.topic_word.shape
        self.outset = outset
        self.embeddings = embeddings_of(outset.corpus).to(stream.device)
        self.encoder = encoder = Encoder(words, self.embeddings.shape[1], topics, stream)
        encoder.centre.copy_(self.embeddings.float().mean(0))
        members = torch.as_tensor(outset.members, device=stream.device)
        self.meanings = Meanings(encoder.meanings(self.embeddings), members, topics)
        encoder.start_from(outset.topic_word, self.meanings.directions)
        self.decoder = _decoder(outset)
        parts = {"encoder": encoder, "meanings": self.meanings, "decoder": self.decoder}
        self.network = nn.ModuleDict(parts)
        groups = [
            {"params": [*encoder.parameters(), self.meanings.directions], "lr": _ENCODER_RATE},
            {"params": list(self.decoder.parameters()), "lr": _DECODER_RATE},
        ]
        self.optimiser = torch.optim.Adam(groups, fused=True)

    def step(self, rows: Tensor) -> Tensor:
        outset = self.outset
        batch, topic_word = outset.bags.take(rows), self.topic_word()
        meanings = self.encoder.meanings(self.embeddings[rows])
        proportions, kl = self.encoder(batch, meanings, outset.stream)
        per_token = (
            _MEANING_WEIGHT * self.meanings.surprise(proportions, meanings).mean()
            + overlap(topic_word)
            + outset.guidance(topic_word)
        )
        bound = mixture_surprise(proportions, topic_word, batch) + outset.kl_weight * kl
        loss: Tensor = bound.mean() + outset.mean_length * per_token
        descend(self.optimiser, loss)
        return loss

    def topic_word(self) -> Tensor:
        return self.decoder.logits().softmax(1)


def _decoder(outset: Outset) -> GaussianTopics | FreeTopics:
    if outset.settings.decoder == "free":
        return FreeTopics(outset.topic_word)
    vectors = torch.as_tensor(outset.word_features, device=outset.stream.device)
    components = _COMPONENTS[outset.settings.decoder]
    return GaussianTopics(vectors, outset.topic_word, components, outset.stream)
