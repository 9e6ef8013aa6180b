"""Weighing what the generator and the memory say of each candidate phrase."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from scipy.special import expit
from torch.nn import functional

from lifelong.arrays import Flags, Floats
from lifelong.keyphrases.memory import Memory, Recall, phrase_units
from lifelong.keyphrases.posts import Words

_HOPELESS = -20.0
_HIDDEN, _PENALTY, _STEPS = 8, 6.0, 150


def evidence(
    memory: Memory,
    recall: Recall,
    candidates: Sequence[Sequence[Words]],
    beams: Sequence[Mapping[Words, float]],
    begun: Floats,
) -> Floats:
    """A row for each candidate of each post.

    `begun` is, for each row, the log-probability that the generator opens a phrase as it does.
    Stored rankers depend on the order and the meaning of the columns.
    """
    rows = np.repeat(np.arange(len(candidates)), list(map(len, candidates)))
    numbers = np.array([memory.phrase_numbers.get(p, -1) for some in candidates for p in some], int)
    known = numbers >= 0
    wording, generated = [], []
    for some, beam, text in zip(candidates, beams, recall.units, strict=True):
        its_units = set(text.split())
        wording += [_wording(memory, phrase, text, its_units) for phrase in some]
        generated += [beam.get(phrase, -math.inf) for phrase in some]
    present, *others = np.array(wording).T
    votes, closest, centroids = (
        values[rows, numbers] * known for values in (recall.votes, recall.closest, recall.centroids)
    )
    aptness = np.log(memory.aptness[numbers]) * known
    columns = [
        *(np.maximum(begun, _HOPELESS), np.exp(np.array(generated) / 2), present, *others),
        *(known, np.log1p(memory.uses[numbers]) * known, aptness, aptness * present),
        *(np.sqrt(votes), np.log(votes + 0.003), closest, centroids),
        *(recall.closest.max(1)[rows], recall.centroids.max(1)[rows]),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _wording(memory: Memory, phrase: Words, text: str, units: set[str]) -> tuple[float, ...]:
    """Whether a phrase is present, how early, how often and how rare; its share there; its size."""
    key = phrase_units(phrase)
    parts = key.split()
    share, size = len(units.intersection(parts)) / (len(set(parts)) or 1), math.log(len(phrase))
    if share < 1 or (place := text.find(key)) < 0:
        return 0, 0, 0, 0, share, size
    return 1, 1 / (1 + place / 60), math.log1p(text.count(key)), memory.rarity(phrase), share, size


@dataclass(frozen=True, eq=False)
class Ranker:
    """Logistic regression with a few tanh units beside it, for evidence that counts together."""

    centre: Floats
    spread: Floats
    inner: Floats
    """(columns + 1, 1 + hidden). The last row is the bias, and the first column the linear part."""
    outer: Floats
    """(hidden,)."""

    @classmethod
    def fit(cls, rows: Floats, true: Flags) -> Self:
        centre, spread = rows.mean(0), np.maximum(rows.std(0), 0.01)
        given, wanted = torch.as_tensor((rows - centre) / spread), torch.as_tensor(true).float()
        random = np.random.default_rng(0)
        inner, outer = (
            torch.tensor(random.normal(0, 0.1, shape), dtype=torch.float32, requires_grad=True)
            for shape in ((rows.shape[1] + 1, 1 + _HIDDEN), _HIDDEN)
        )
        optimiser = torch.optim.LBFGS(
            [inner, outer], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe"
        )

        def loss() -> torch.Tensor:
            optimiser.zero_grad()
            logits = _logits(given, inner, outer, torch.tanh)
            misfit = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
            size = inner[:-1].square().sum() + outer.square().sum()
            total = (misfit + _PENALTY * size) / len(rows)
            torch.autograd.backward(total)
            return total

        optimiser.step(loss)  # type: ignore[no-untyped-call]
        return cls(centre, spread, inner.detach().numpy(), outer.detach().numpy())

    def chances(self, rows: Floats) -> Floats:
        """Each candidate's probability of being one of its post's tags."""
        logits = _logits((rows - self.centre) / self.spread, self.inner, self.outer, np.tanh)
        return np.asarray(expit(logits))


def _logits(rows: Any, inner: Any, outer: Any, tanh: Callable[[Any], Any]) -> Any:
    """For tensors, to fit, and for arrays."""
    sums = rows @ inner[:-1] + inner[-1]
    return sums[:, 0] + tanh(sums[:, 1:]) @ outer
