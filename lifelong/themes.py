"""Grouping like topics of different domains, by the overlap of their top words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import TypeAlias

from lifelong.corpus import Corpus
from lifelong.findings import THEME_WORDS
from lifelong.labels import SEPARATOR
from lifelong.mentions import telling_words
from lifelong.topics import Topics

Profile: TypeAlias = dict[str, float]
"""A distribution over the top words of a topic or theme, best first."""

_WORDS = 20
FOUNDERS = 30
"""A theme is defined by its oldest topics, so that it stops drifting and its cost is bounded."""
_JOIN_OVERLAP = 0.33
_STAY_OVERLAP = 0.2


def topic_profiles(topics: Topics, corpus: Corpus) -> list[Profile]:
    ids, weights = telling_words(topics, corpus, _WORDS)
    return [
        _profile({corpus.vocabulary[w]: weight for w, weight in zip(*row, strict=True)})
        for row in zip(ids.tolist(), weights.tolist(), strict=True)
    ]


def leading_words(theme: Profile) -> list[str]:
    """The words that a theme's mentions are counted by.

    Domains are compared on the same words, and not on their own topics, because one domain's
    delivery topic may gather the complaints and another's the praise.
    """
    return list(theme)[:THEME_WORDS]


def theme_label(theme: Profile) -> str:
    return SEPARATOR.join(list(theme)[:3])


def centre(profiles: Iterable[Profile]) -> Profile:
    """The profile of a theme: a word counts more when many topics hold it than when one does."""
    roots: defaultdict[str, float] = defaultdict(float)
    for member in profiles:
        for word, weight in member.items():
            roots[word] += sqrt(weight)
    return _profile({word: root**2 for word, root in roots.items()})


def choose_theme(topic: Profile, themes: Mapping[int, Profile], current: int | None) -> int | None:
    """The theme for a topic, or None where it should found its own.

    A topic stays where it is while it still fits, so that relearning moves few. A theme's profile
    may leave out the words that the topic lacks.
    """
    overlaps = {theme: _overlap(topic, words) for theme, words in themes.items()}
    if current in overlaps and overlaps[current] >= _STAY_OVERLAP:
        return current
    best = max(overlaps, key=lambda theme: (overlaps[theme], -theme), default=None)
    return best if best is not None and overlaps[best] >= _JOIN_OVERLAP else None


def _overlap(one: Profile, other: Profile) -> float:
    """The Bhattacharyya coefficient: one minus the squared Hellinger distance."""
    return sum(sqrt(weight * other[word]) for word, weight in one.items() if word in other)


def _profile(weights: Mapping[str, float]) -> Profile:
    top = sorted(weights, key=lambda word: (-weights[word], word))[:_WORDS]
    total = sum(weights[word] for word in top)
    return {word: weights[word] / total for word in top}
