"""NTM: the sparse Gaussian-softmax model of Wang, Li et al. (2019) and Miao et al. (2017)."""

from types import MappingProxyType

import numpy as np
import torch
from torch import Tensor, nn

from lifelong.learners.neural.fitting import Outset, fit_network
from lifelong.learners.neural.gsm import SparseGSM
from lifelong.learners.neural.layers import mixture_surprise, overlap
from lifelong.learners.neural.training import descend
from lifelong.learners.task import Fit, Progress, Task

HIDDEN = 64
_LEAST_TOPICS_A_WORD = 1.2
"""With few topics, the full sparsity would leave many words in none."""


def fit_ntm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    return fit_network(Ntm, task, topics, random, progress)


class Ntm:
    carried = MappingProxyType(
        {
            "gsm.first.weight": 0,
            "gsm.shortcut.weight": 0,
            "gsm.deviations": 1,
            "gsm.background": 0,
            "gsm.": None,
        }
    )

    def __init__(self, outset: Outset):
        topics, words = outset.topic_word.shape
        self.outset = outset
        self.gsm = SparseGSM(words, topics, outset.stream, HIDDEN, outset.settings.construction)
        self.gsm.start_from(outset.topic_word)
        self.network = nn.ModuleDict({"gsm": self.gsm})
        self.sparsity = min(outset.settings.sparsity, 1 - _LEAST_TOPICS_A_WORD / topics)
        self.optimiser = torch.optim.Adam(self.gsm.parameter_groups(), fused=True)

    def step(self, rows: Tensor) -> Tensor:
        outset = self.outset
        batch, topic_word = outset.bags.take(rows), self.topic_word()
        proportions, kl = self.gsm.encode(batch, outset.stream)
        loss = (mixture_surprise(proportions, topic_word, batch) + outset.kl_weight * kl).mean()
        loss = loss + outset.mean_length * (overlap(topic_word) + outset.guidance(topic_word))
        descend(self.optimiser, loss)
        self.gsm.sparsify(self.optimiser, self.sparsity)
        return loss

    def topic_word(self) -> Tensor:
        return self.gsm.topic_word()
