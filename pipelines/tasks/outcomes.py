"""What a job did with each domain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from lifelong.errors import LifelongError

Status: TypeAlias = Literal["new", "updated", "relearned", "unchanged", "failed"]
OnProgress: TypeAlias = Callable[[str, float], None]
"""Told what a job is doing, and the share of that step that is done."""


@dataclass(frozen=True)
class Outcome:
    domain: str
    status: Status = "unchanged"
    rows: int = 0
    """The records read: `added + duplicates + empty`."""
    added: int = 0
    duplicates: int = 0
    empty: int = 0
    priors: tuple[str, ...] = ()
    """The prior domains that helped, nearest first."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Role -> the column that was taken."""
    trials: Mapping[int, float] = field(default_factory=dict)
    """With `topics="auto"`: each number of topics tried -> its held-out gain."""
    run: int | None = None
    """The id of the stored run, if the domain was learned."""
    source: str | None = None
    """The file at fault, if one is."""
    error: str | None = None


class PartlyFailedError(LifelongError):
    """Some sources or domains failed. The others are stored; `outcomes` tells which."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        super().__init__("; ".join(outcome.error for outcome in outcomes if outcome.error))
        self.outcomes = list(outcomes)


def raise_failures(outcomes: Sequence[Outcome]) -> None:
    if any(outcome.error for outcome in outcomes):
        raise PartlyFailedError(outcomes)


def unwatched(step: str, done: float) -> None:
    """The `OnProgress` of a job that nobody watches."""
