"""Joining a negation to the word that it negates, so that 不制冷 is never counted as 制冷."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

REACH = 6
"""The most words that a negation, what it passes over and the negated word may span."""


@dataclass(frozen=True)
class Negation:
    prefix: Callable[[str], str]
    """What a negating word or phrase puts before the negated word; "" for any other."""
    passes: frozenset[str]
    """Words that may stand between the two."""
    breaks: frozenset[str]
    joiner: str

    def joined(self, words: Sequence[str]) -> tuple[str, int]:
        """The word that a negation and its followers make, and how many of them it replaces."""
        end = 1
        while end < len(words) - 1 and words[end] in self.passes:
            end += 1
        prefix = self.prefix("".join(words[:end])) or self.prefix(words[0])
        target = words[end]
        if not target.strip() or target in self.breaks or target in self.passes:
            return prefix, 1
        return prefix + self.joiner + target, end + 1
