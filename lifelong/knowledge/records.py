"""The knowledge that goes into a task, and the account of it that comes out."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.topics import Topics

LinkKind: TypeAlias = Literal["must", "cannot"]


@dataclass(frozen=True, eq=False)
class PriorDomain:
    name: str
    distance: float
    """Hellinger distance from the domain being learned."""
    corpus: Corpus
    """Over the same vocabulary as `topics`."""
    topics: Topics


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: tuple[str, ...]
    matrix: Floats
    """float32 (words, dimensions)."""

    def within(self, corpus: Corpus) -> "WordVectors":
        """Those of the corpus's words, in its order."""
        rows = {word: row for row, word in enumerate(self.words)}
        words = tuple(word for word in corpus.vocabulary if word in rows)
        return WordVectors(words, self.matrix[[rows[word] for word in words]])


@dataclass(frozen=True)
class Link:
    kind: LinkKind
    words: tuple[str, str]
    """In sorted order."""
    support: tuple[str, ...] = ()
    """The prior domains that back the link; none for a person's."""
    topic: int | None = None
    """The row of the topic that the link bears on most."""
    accepted: bool = True
    """False where the domain's own text contradicts the link."""


@dataclass(frozen=True)
class Match:
    """A prior topic that shaped a current one. Topics are rows of their `Topics`."""

    topic: int
    prior_domain: str
    prior_topic: int
    distance: float


@dataclass(frozen=True, eq=False)
class Knowledge:
    priors: tuple[PriorDomain, ...] = ()
    """Nearest first."""
    vectors: WordVectors | None = None
    """For as many of the domain's words as have one."""
    curated: tuple[Link, ...] = ()
    """A person's links, which outrank mined ones and are never rejected."""
