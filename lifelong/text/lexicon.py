"""The words of one domain as they are met, each examined once and then known by its number."""

from collections.abc import Callable, Collection
from itertools import compress

import numpy as np

from lifelong.arrays import Ints
from lifelong.text.folding import folded
from lifelong.text.language import Language
from lifelong.text.negation import REACH, Negation
from lifelong.text.settings import TextSettings

_NOTHING, _LINE_END = 0, 1


class _Memo(dict[str, int]):
    """`functools.cache` for the innermost loop, where a plain dict is quicker."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function

    def __missing__(self, key: str) -> int:
        return self.setdefault(key, self._function(key))


class Lexicon:
    def __init__(self, settings: TextSettings) -> None:
        name = self._name = settings.language or ""
        dictionary, unwanted, wanted = (
            {" ".join(folded(word, name).split()) for word in words} - {""}
            for words in (settings.dictionary, settings.stop_words, settings.keep_words)
        )
        # A phrase can only be dropped whole. An English word goes by its lemma instead.
        whole = dictionary | {term for term in unwanted if name != "en" or " " in term}
        self._language = language_named(name, whole)
        self._verbatim = {term.replace(" ", "_") for term in whole | wanted} | {"\n"}
        self._stop_words = self._language.stop_words - self._verbatim | {
            self._word(term.replace(" ", "_")) for term in unwanted
        }
        self._words = ["", "\n"]
        self._numbers = {"": _NOTHING, "\n": _LINE_END}
        self._kept, self._negating = bytearray([False, True]), bytearray(2)
        self._piece_number = _Memo(lambda piece: self._number(self._word(piece))).__getitem__

    def cut(self, lines: str) -> list[str]:
        """Touches nothing that `encode` does, so another thread may run it."""
        return self._language.cut(folded(lines, self._name))

    def encode(self, pieces: list[str]) -> tuple[Ints, Ints]:
        """The numbers of the words that are kept, and the bounds of each line among them."""
        numbers: Ints = np.fromiter(map(self._piece_number, pieces), np.int32, len(pieces))
        if self._language.negation:
            self._join(numbers, self._language.negation)
        numbers = numbers[np.frombuffer(self._kept, bool)[numbers]]
        ends = numbers == _LINE_END
        places = np.flatnonzero(ends)
        return numbers[~ends], np.append(0, places - np.arange(len(places)))

    def compact(self, batches: list[Ints]) -> tuple[str, ...]:
        """The words that the batches use. The batches are renumbered to match."""
        used = np.zeros(len(self._words), bool)
        for numbers in batches:
            used[numbers] = True
        renumbered = np.cumsum(used) - 1
        for numbers in batches:
            numbers[:] = renumbered[numbers]
        return tuple(compress(self._words, used))

    def _word(self, piece: str) -> str:
        return piece.lower() if piece.lower() in self._verbatim else self._language.word(piece)

    def _number(self, word: str) -> int:
        if word not in self._numbers:
            negation = self._language.negation
            self._numbers[word] = len(self._words)
            self._words.append(word)
            self._kept.append(word not in self._stop_words)
            self._negating.append(bool(negation and negation.prefix(word)))
        return self._numbers[word]

    def _join(self, numbers: Ints, negation: Negation) -> None:
        view = numbers.data  # quicker than numpy for one item at a time
        for start in np.flatnonzero(np.frombuffer(self._negating, bool)[numbers]).tolist():
            if view[start] != _NOTHING:
                word, taken = negation.joined([self._words[n] for n in view[start : start + REACH]])
                view[start] = self._number(word)
                for place in range(start + 1, start + taken):
                    view[place] = _NOTHING


def language_named(name: str, terms: Collection[str]) -> Language:
    """Each language loads a dictionary of its own, so only the one that is needed is imported."""
    if name == "zh":
        from lifelong.text.chinese import chinese

        return chinese(terms)
    if name == "ja":
        from lifelong.text.japanese import japanese

        return japanese(terms)
    from lifelong.text.english import english

    return english(terms)
