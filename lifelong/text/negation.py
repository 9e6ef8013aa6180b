"""Joining a negation to the word that it negates, so that 不制冷 is never counted as 制冷."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress, count

_REACH = 5


@dataclass(frozen=True)
class Negation:
    prefix: Callable[[str], str]
    """What a negating word or phrase puts before the negated word; "" for any other."""
    passes: frozenset[str]
    """Words that may stand between the two."""
    breaks: frozenset[str]
    joiner: str

    def join(self, words: list[str]) -> None:
        """Join in place, leaving "" where a word was taken. `words` ends in a line end."""
        negating = set(filter(self.prefix, set(words)))
        for start in list(compress(count(), map(negating.__contains__, words))):
            if not words[start]:
                continue
            end = start + 1
            while end - start < _REACH and words[end] in self.passes:
                end += 1
            prefix = self.prefix("".join(words[start:end])) or self.prefix(words[start])
            target = words[end]
            if target.strip() and not (target in self.breaks or target in self.passes):
                words[start : end + 1] = [prefix + self.joiner + target] + [""] * (end - start)
            else:
                words[start] = prefix
