"""English lemmas, with technical terms such as .net, c# and 64bit kept."""

import re
from collections.abc import Collection

from simplemma import lemmatize

from lifelong.text.language import Language, keeping_whole
from lifelong.text.negation import Negation
from lifelong.text.wordlists import stop_words, word_lists

_LISTS = word_lists("en")
_KEPT = frozenset(_LISTS["keep"].split())
_PIECE = re.compile(
    r"""[^\W_]+ (?: (?:['&_-] | \.(?=\d|(?:net|js|com|org)\b)) [^\W_]+ )* (?:(?:\#|\+\+)(?!\w))?
    | \.net\b | [,;:()，\n]""",
    re.VERBOSE,
)
_CLITIC = re.compile("'(?:s|m|d|ll|re|ve)$")
_SHORTEST_INFLECTED = 4  # gps, ios and css are not plurals


def english(terms: Collection[str]) -> Language:
    rules = _LISTS["negation"]
    breaks = frozenset(rules["breaks"].split())
    return Language(
        cut=keeping_whole(terms, _PIECE.findall),
        word=_word,
        stop_words=stop_words("en"),
        negation=Negation(
            lambda said: rules["words"].get(said, ""),
            stop_words("en") - breaks - set(rules["words"]),
            breaks,
            rules["joiner"],
        ),
    )


def _word(piece: str) -> str:
    if piece.endswith("n't"):
        return "not"
    word = _CLITIC.sub("", piece)
    if word in _LISTS["lemmas"]:
        return str(_LISTS["lemmas"][word])
    if not any(map(str.isalpha, word)):
        return ""
    if len(word) < _SHORTEST_INFLECTED or not word.isalpha() or word in _LISTS["negation"]["words"]:
        return word
    lemma = lemmatize(word, "en").lower()
    # The stop list has "according" but not "accord", and "problems" beside "problem".
    misleads = not lemma.isalpha() or (word in stop_words("en") and lemma not in _KEPT)
    return word if misleads else lemma
