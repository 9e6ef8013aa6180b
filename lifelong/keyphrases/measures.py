"""F1@k and MAP as Wang et al. (2019) compute them, in percent."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from lifelong.keyphrases.posts import UNSPACED

DEPTH = 5
"""The deepest rank that any measure looks at."""
_UNIT = re.compile(rf"[{UNSPACED}]|\.?[^\W_{UNSPACED}]+(?:[-.'][^\W_{UNSPACED}]+)*[#+]*|\S")
_INVALID = (" , ", " . ", " < unk > ")


@dataclass(frozen=True)
class Measures:
    posts: int
    """Those with a true phrase of the kind that is measured. With none, the rest are None."""
    f1_at_1: float | None = None
    f1_at_3: float | None = None
    f1_at_5: float | None = None
    map_at_5: float | None = None
    recall_at_5: float | None = None


@dataclass(frozen=True)
class Evaluation:
    overall: Measures
    present: Measures
    """Of the phrases that occur in their post."""
    absent: Measures


def evaluate(
    texts: Sequence[str], truths: Sequence[Iterable[str]], rankings: Sequence[Iterable[str]]
) -> Evaluation:
    """Score each post's ranked phrases against its true ones."""
    overall, present, absent = [], [], []
    for text, truth, ranking in zip(texts, truths, rankings, strict=True):
        post, true = match_key(text), _distinct(truth)
        ranked = [key for key in _distinct(ranking) if not any(mark in key for mark in _INVALID)]
        overall.append((true, ranked))
        present.append(([k for k in true if k in post], [k for k in ranked if k in post]))
        absent.append(([k for k in true if k not in post], [k for k in ranked if k not in post]))
    return Evaluation(_measures(overall), _measures(present), _measures(absent))


def match_key(text: str) -> str:
    """Stems and Chinese characters with a space around each, so that `in` finds whole ones."""
    units = _UNIT.findall(unicodedata.normalize("NFKC", text).lower())
    return f" {' '.join(map(stem, units))} "


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    if len(word) <= 2 or not word.isascii():  # Porter's own program spares "os" and "as" too
        return word
    from snowballstemmer import stemmer  # of the neural extra

    return str(stemmer("porter").stemWord(word))


def _distinct(phrases: Iterable[str]) -> list[str]:
    return [key for key in dict.fromkeys(map(match_key, phrases)) if key.strip()]


def _measures(pairs: list[tuple[list[str], list[str]]]) -> Measures:
    posts = [([key in true for key in ranked[:DEPTH]], len(true)) for true, ranked in pairs if true]
    if not posts:
        return Measures(0)

    def recall(k: int) -> float:
        return fmean(sum(hits[:k]) / true for hits, true in posts)

    def f1(k: int) -> float:
        """The harmonic mean of the two averages, which is not the average of each post's F1."""
        precision = fmean(fmean(hits[:k]) if hits else 0.0 for hits, _ in posts)
        return precision and 2 * precision * recall(k) / (precision + recall(k))

    mean_precision = fmean(
        sum(fmean(hits[:rank]) for rank, hit in enumerate(hits, 1) if hit) / true
        for hits, true in posts
    )
    shares = (f1(1), f1(3), f1(5), mean_precision, recall(DEPTH))
    return Measures(len(posts), *(round(100 * share, 2) for share in shares))
