"""Example reviews, cut to length, with a topic's words marked."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

_BYTES = 360
"""120 Chinese characters, or about as much meaning in English."""


def marked(text: str, words: Sequence[str]) -> Markup:
    pattern = re.compile(f"({'|'.join(map(_forms, sorted(words, key=len, reverse=True)))})", re.I)
    parts = pattern.split(_excerpt(text, pattern))
    return Markup().join(
        Markup("<mark>{}</mark>").format(part) if odd % 2 else escape(part)
        for odd, part in enumerate(parts)
    )


def _forms(word: str) -> str:
    """An English lemma stands in the text as a whole word, perhaps with an ending."""
    if not (word.isascii() and word.isalpha()):
        return re.escape(word)
    stem = f"{word[:-1]}[{word[-1]}i]?" if len(word) > 3 and word[-1] in "ey" else word
    return f"(?<![a-z]){stem}(?:e?s|{word[-1]}?(?:ed|ing|er))?(?![a-z])"


def _excerpt(text: str, pattern: re.Pattern[str]) -> str:
    """The stretch that holds most of the words."""
    length = len(text) * _BYTES // max(len(text.encode()), 1)
    if len(text) <= length:
        return text
    hits = [hit.start() for hit in pattern.finditer(text)][:200]
    starts = [0, *(min(max(hit - length // 10, 0), len(text) - length) for hit in hits)]
    start = max(starts, key=lambda start: sum(start <= hit < start + length for hit in hits))
    return "…" * (start > 0) + text[start : start + length] + "…" * (start + length < len(text))
