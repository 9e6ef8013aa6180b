"""Exports of any size, recombined from real sentences, with a vocabulary that keeps growing."""

import csv
import random
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?\n]*")
_NAMED, _NEW_NAME = 0.3, 0.25
"""The share of reviews that name a product model, and of those that name a new one."""


def write_recombined(path: Path, categories: Iterable[Sequence[str]], count: int) -> None:
    """Each review has as many sentences as a real one, drawn from that one's category.

    Real sentences run out of new words, so some reviews also name a model. The names follow
    Simon's process: a new one, or else one in proportion to its uses so far.
    """
    patterns = []
    for texts in categories:
        reviews = [found for text in texts if (found := _SENTENCE.findall(text))]
        pool = [sentence for review in reviews for sentence in review]
        patterns += [(pool, len(review)) for review in reviews]
    chance, names = random.Random(0), ["x1"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "rating", "date"])
        for row in range(count):
            pool, length = chance.choice(patterns)
            text = "".join(map(_ended, chance.choices(pool, k=length)))
            if chance.random() < _NAMED:
                fresh = chance.random() < _NEW_NAME
                names.append(f"x{len(names):x}" if fresh else chance.choice(names))
                text = f"{names[-1]}，{text}"
            date = datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(30_000_000))
            writer.writerow([10**10 + 7 * row, text, chance.randint(1, 5), date])


def _ended(sentence: str) -> str:
    return f"{sentence}。" if sentence[-1].isalnum() else sentence
