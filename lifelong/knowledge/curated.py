"""A person's links, which outrank whatever is mined or learned."""

from collections.abc import Iterable, Sequence

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.knowledge.records import Link, LinkKind

_PROMOTION = 0.5
"""In the topic that it shares with its must-linked partner, a word has at least half its weight."""
_TRACE = 1e-3
"""What is left of a word in a topic that a cannot-link has given to the other word."""


def barred_pairs(curated: Iterable[Link], kind: LinkKind, corpus: Corpus) -> list[tuple[int, int]]:
    """The word ids that must not be mined as this kind: struck out, or linked the other way."""
    return _pairs((link for link in curated if (link.kind == kind) != link.accepted), corpus)


def obey(word_topic: Floats, curated: Sequence[Link], corpus: Corpus) -> bool:
    """Rewrite (V, K) counts to honour the links; say whether any link bears on them.

    Must-linked words share one spread over the topics. Cannot-linked words divide the topics.
    """
    must, cannot = (
        _pairs((link for link in curated if link.accepted and link.kind == kind), corpus)
        for kind in ("must", "cannot")
    )
    for group in _groups(must):
        rows = word_topic[group]
        pooled = rows.sum(axis=0)
        rows = np.outer(rows.sum(axis=1), pooled / pooled.sum())
        home = rows[:, pooled.argmax()]
        np.maximum(home, _PROMOTION * home.max(), out=home)
        word_topic[group] = rows
    for first, second in cannot:
        rows = word_topic[[first, second]]
        sizes = rows.sum(axis=1, keepdims=True)
        lead = np.subtract(*(rows / sizes))
        first_wins = lead > 0
        first_wins[[lead.argmax(), len(lead) - 1 - lead[::-1].argmin()]] = True, False
        rows = (rows + _TRACE) * np.where([first_wins, ~first_wins], 1, _TRACE**2)
        word_topic[[first, second]] = rows * sizes / rows.sum(axis=1, keepdims=True)
    return bool(must or cannot)


def _pairs(links: Iterable[Link], corpus: Corpus) -> list[tuple[int, int]]:
    ids = (sorted(corpus.ids_of(link.words).tolist()) for link in links)
    return [(first, second) for first, second in ids if first >= 0]


def _groups(pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The sets of words that chains of pairs connect."""
    groups: list[set[int]] = []
    for pair in pairs:
        joined = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [group for group in groups if group.isdisjoint(pair)] + [joined]
    return [sorted(group) for group in groups]
