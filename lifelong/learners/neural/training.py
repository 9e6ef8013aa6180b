"""The one training loop: sparse batches, early stopping, and a refusal of what went wrong."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from math import ceil, isfinite
from typing import Protocol, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.knowledge.nearness import hellinger
from lifelong.learners.task import Progress

Penalty: TypeAlias = Callable[[Tensor], Tensor]
"""From the (K, V) topics to what is added to the loss, in nats a token."""

BATCH = 256
_ROUND_STEPS = 25, 100
"""Topics are validated after each epoch, or after as many steps as these bounds allow."""
_MOST_ROUNDS = 30
_UNVALIDATED_ROUNDS = 3
_CLOSING_ROUNDS = 3
_PATIENCE = 2
_LEAST_IMPROVEMENT = 1e-3
_TWIN_DISTANCE = 0.1


class Trainee(Protocol):
    """A network, and how to improve it."""

    @property
    def network(self) -> nn.ModuleDict:
        """Each part is stored under its name."""

    @property
    def optimiser(self) -> torch.optim.Adam:
        """The one that moves the topics. The loop winds down its learning rates."""

    def step(self, rows: Tensor) -> Tensor:
        """Learn from these documents, and return their loss."""

    def topic_word(self) -> Tensor: ...


@dataclass(frozen=True, eq=False)
class Plan:
    documents: Ints
    """The rows that have words."""
    training: Ints
    """Those that are not held out."""
    validate: Callable[[Floats], float] | None
    """From the topics to their score on the others, the higher the better."""
    epochs: int | None


def train(trainee: Trainee, plan: Plan, random: np.random.Generator, progress: Progress) -> int:
    """Train until validation stalls, then close on all documents. Returns the epochs run."""
    per_epoch = ceil(len(plan.documents) / BATCH)
    per_round = int(np.clip(per_epoch, *_ROUND_STEPS))
    device, done = trainee.topic_word().device, 0

    def run(batches: Iterator[Ints], steps: int, ahead: int, winding: int = 0) -> None:
        nonlocal done
        rates = [group["lr"] for group in trainee.optimiser.param_groups]
        for left, rows in zip(range(steps, 0, -1), batches, strict=False):
            for group, rate in zip(trainee.optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(1, left / max(winding, 1))
            if not isfinite(trainee.step(torch.as_tensor(rows, device=device)).item()):
                raise LifelongError("training diverged; try another seed or model")
            done += 1
            progress(done / (done + left - 1 + ahead))

    closing = _CLOSING_ROUNDS * per_round
    if plan.epochs:
        steps = plan.epochs * per_epoch
        run(_batches(plan.documents, random), steps, 0, min(closing, steps // 2))
        return plan.epochs
    batches = _batches(plan.training, random)
    if plan.validate is None:
        run(batches, _UNVALIDATED_ROUNDS * per_round, closing)
    else:
        best, best_round, kept = -np.inf, 0, trainee.network.state_dict()
        for number in range(_MOST_ROUNDS):
            run(batches, per_round, (_MOST_ROUNDS - number - 1) * per_round + closing)
            score = plan.validate(current_topics(trainee))
            if score > best + _LEAST_IMPROVEMENT:
                best, best_round, kept = score, number, deepcopy(trainee.network.state_dict())
            elif number - best_round >= _PATIENCE:
                break
        trainee.network.load_state_dict(kept)
    run(_batches(plan.documents, random), closing, 0, closing)
    return ceil(done / per_epoch)


def descend(optimiser: torch.optim.Adam, loss: Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()


@torch.no_grad()
def current_topics(trainee: Trainee) -> Floats:
    return trainee.topic_word().cpu().numpy()


def refuse_collapse(topic_word: Floats) -> None:
    """Topics that are not numbers, or mostly copies of each other, must not become knowledge."""
    if not np.isfinite(topic_word).all():
        raise LifelongError("training diverged; try another seed or model")
    twinned = np.tril(hellinger(topic_word, topic_word) < _TWIN_DISTANCE, -1).any(axis=1)
    if 2 * twinned.sum() >= len(topic_word):
        raise LifelongError(
            f"the model collapsed: only {np.sum(~twinned)} of its {len(topic_word)} topics differ; "
            "ask for fewer topics, add reviews or try another model"
        )


def _batches(rows: Ints, random: np.random.Generator) -> Iterator[Ints]:
    while True:
        yield from np.array_split(random.permutation(rows), ceil(len(rows) / BATCH))
