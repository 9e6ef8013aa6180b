"""What every learner takes and returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from lifelong.corpus import Corpus
from lifelong.knowledge.records import Knowledge, Link, Match
from lifelong.settings import Settings
from lifelong.topics import Topics

Progress: TypeAlias = Callable[[float], None]
"""Told the finished share of a task several times a second. It may raise to stop the task."""


@dataclass(frozen=True, eq=False)
class Task:
    corpus: Corpus
    settings: Settings = field(default_factory=Settings)
    knowledge: Knowledge = field(default_factory=Knowledge)
    previous: Topics | None = None
    """The domain's stored topics, if any: the result says which of them live on."""
    known_documents: int | None = None
    """Given for a domain that grew under unchanged settings: `previous` has seen this many of
    the first documents, and the learner continues from it."""
    threads: int = 1
    """How many may sample a large domain, as `learn` was told."""


@dataclass(frozen=True, eq=False)
class Fit:
    """What a learner itself makes. `learn` adds the rest of a `Result`, alike for all."""

    topics: Topics
    sweeps: int
    """Gibbs sweeps that were run."""
    priors: tuple[str, ...] = ()
    """The prior domains that were drawn on, nearest first."""
    matches: tuple[Match, ...] = ()
    links: tuple[Link, ...] = ()
    """The mined links, accepted and rejected."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Fit):
    """`infer` gives the topics of its documents, which may be too many to hold at once."""

    continues: Mapping[int, int] = field(default_factory=dict)
    """Topic row -> the row of `Task.previous` that it continues. Other topics are new."""
    trials: Mapping[int, float] = field(default_factory=dict)
    """With `topics="auto"`: each number of topics tried -> its held-out gain."""
