"""What the tokeniser needs of a language, and which language a domain is in."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from lifelong.text.folding import HAN
from lifelong.text.negation import Negation

Cut = Callable[[str], list[str]]

_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 1000, 300


@dataclass(frozen=True)
class Language:
    cut: Cut
    """Folded text to its pieces, among them each line end and what ends a clause."""
    word: Callable[[str], str]
    """A piece's dictionary form, or "" if it is no word."""
    stop_words: frozenset[str]
    negation: Negation | None = None


def detect(texts: Sequence[str]) -> str:
    step = max(1, len(texts) // _SAMPLED_TEXTS)
    sample = "\n".join(text[:_SAMPLED_CHARACTERS] for text in texts[::step])
    han, kana = (sum(map(len, re.findall(f"[{script}]+", sample))) for script in (HAN, "ぁ-ヺｦ-ﾝ"))
    latin_words = len(re.findall("[A-Za-z]+", sample))
    # The Chinese tokeniser copes with English far better than the other way round.
    if 4 * (han + kana) <= latin_words or not han + kana:
        return "en"
    return "ja" if 3 * kana > han else "zh"


def keeping_whole(terms: Collection[str], cut: Cut) -> Cut:
    """A cut that gives each term as one piece, with `_` for its spaces."""
    if not terms:
        return cut
    pattern = re.compile(f"({'|'.join(map(_bounded, sorted(terms, key=len, reverse=True)))})")

    def cut_around(text: str) -> list[str]:
        pieces: list[str] = []
        for i, part in enumerate(pattern.split(text)):
            pieces += [part.replace(" ", "_")] if i % 2 else cut(part)
        return pieces

    return cut_around


def _bounded(term: str) -> str:
    before = "(?<![a-z0-9])" if term[0].isascii() else ""
    after = "(?![a-z0-9])" if term[-1].isascii() else ""
    return before + re.escape(term) + after
