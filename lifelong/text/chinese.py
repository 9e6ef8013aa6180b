"""Chinese words by jieba, with Latin terms kept."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

import rjieba

from lifelong.text.folding import HAN
from lifelong.text.language import Cut, Language, keeping_whole
from lifelong.text.negation import Negation
from lifelong.text.wordlists import stop_words, word_lists

_LISTS = word_lists("zh")
_INTENSIFIER = re.compile(f"^(?:{'|'.join(_LISTS['intensifiers'].split())})(?=[{HAN}])")
_WORD = re.compile(f"[{HAN}]|[a-z][a-z0-9#+]|[0-9][a-z]|[a-z][._&-][a-z0-9]")
_SEGMENTABLE = re.compile(f"[{HAN}a-z0-9]*[{HAN}][{HAN}a-z0-9]*")


def chinese(terms: Collection[str]) -> Language:
    entries = frozenset(filter(_SEGMENTABLE.fullmatch, terms))
    segment = _segmenter(entries)
    return Language(
        # jieba's dictionary spells U盘, T恤 and 维生素C in capitals.
        cut=keeping_whole(set(terms) - entries, lambda text: segment(text.upper())),
        word=_word,
        stop_words=stop_words("zh") | stop_words("en"),
        negation=_negation(),
    )


@lru_cache(maxsize=4)
def _segmenter(entries: frozenset[str]) -> Cut:
    """A user's words go into a dictionary of their own, which no other domain sees."""
    jieba = rjieba.Jieba() if entries else rjieba
    for entry in sorted(entries):
        jieba.add_word(entry.upper(), None, None)
    cut: Cut = jieba.cut
    return cut


def _word(piece: str) -> str:
    word = _INTENSIFIER.sub("", piece.lower().strip("._&%-"))
    return word if _WORD.search(word) else ""


@cache
def _negation() -> Negation:
    rules = _LISTS["negation"]
    adverbs = rules["adverbs"].split()
    around = f"(?:{'|'.join(adverbs)}){{0,4}}"
    negations = "|".join(sorted(rules["words"], key=len, reverse=True))
    phrase = re.compile(f"{around}({negations}){around}")

    @lru_cache(maxsize=1024)
    def prefix(said: str) -> str:
        match = phrase.fullmatch(said)
        return str(rules["words"][match[1]]) if match else ""

    return Negation(prefix, frozenset(adverbs), frozenset(rules["breaks"].split()), rules["joiner"])
