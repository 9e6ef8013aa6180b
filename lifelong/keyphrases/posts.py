"""Posts and phrases as sequences of words.

Unlike a topic model, a generator reads every word in order, stop words included.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from lifelong.text.folding import HAN, folded
from lifelong.text.language import Language
from lifelong.text.lexicon import language_named
from lifelong.text.masking import MASKS

Words: TypeAlias = tuple[str, ...]

POST_WORDS = 150
"""The rest of a longer post is not read."""
PHRASE_WORDS = 10
UNSPACED = f"{HAN}\u3040-\u30ff"
"""The scripts that are written without spaces."""

_POST_CHARACTERS = 20 * POST_WORDS
_SPACE_BESIDE_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_MASK = re.compile("|".join(map(re.escape, MASKS)))


class Post(NamedTuple):
    words: Words
    phrases: tuple[Words, ...] = ()


@cache
def language_rules(language: str) -> Language:
    return language_named(language, ())


def split_words(text: str, language: str) -> Words:
    text = folded(_MASK.sub(" ", text[:_POST_CHARACTERS]), language)
    return tuple(" ".join(language_rules(language).cut(text)).lower().split()[:POST_WORDS])


def is_content(word: str, language: str) -> bool:
    return any(map(str.isalnum, word)) and word not in language_rules(language).stop_words


def written(words: Iterable[str]) -> str:
    """Words as people write them: with spaces, except in Chinese and Japanese."""
    return _SPACE_BESIDE_UNSPACED.sub("", " ".join(words))


def tagged_posts(
    texts: Sequence[str], tags: Sequence[Sequence[str]], language: str
) -> tuple[list[Post], dict[Words, str]]:
    """The distinct posts that have words and tags, and the usual spelling of each phrase."""
    spellings: defaultdict[Words, Counter[str]] = defaultdict(Counter)

    @cache
    def phrase_of(tag: str) -> Words:
        return split_words(written(tag.split()), language)

    posts: defaultdict[Words, dict[Words, None]] = defaultdict(dict)
    for text, its_tags in zip(texts, tags, strict=True):
        words = split_words(text, language)
        for tag in its_tags if words else ():
            if 0 < len(phrase := phrase_of(tag)) <= PHRASE_WORDS:
                posts[words][phrase] = None
                spellings[phrase][written(tag.split())] += 1
    usual = {phrase: counts.most_common(1)[0][0] for phrase, counts in spellings.items()}
    return [Post(words, tuple(phrases)) for words, phrases in posts.items()], usual
