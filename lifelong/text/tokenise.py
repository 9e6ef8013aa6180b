"""Readable reviews to a corpus.

Sentences are joined into batches, a line each, so that folding and segmenting run in compiled
code over long strings, and Python looks at each distinct piece only once.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from lifelong.corpus import Corpus
from lifelong.text.folding import folded
from lifelong.text.language import Language, detect
from lifelong.text.settings import TextSettings
from lifelong.text.splitting import split

_BATCH_CHARACTERS = 100_000
_DROPPED, _END = -1, -2
_PACKAGES = {
    "zh": ("rjieba", "opencc", "stopwordsiso"),
    "en": ("simplemma", "stopwordsiso"),
    "ja": ("fugashi", "unidic-lite", "stopwordsiso"),
}


def settled(settings: TextSettings, texts: Sequence[str]) -> TextSettings:
    """The settings with the language filled in."""
    return settings if settings.language else replace(settings, language=detect(texts))


def sentences(text: str, settings: TextSettings) -> list[str]:
    """The wording behind each of a review's documents, of which there is at least one."""
    if settings.tokenised:
        return [text]
    parts = split(text, settings.language or detect([text]))
    return parts if parts and settings.unit == "sentence" else [", ".join(parts)]


def tokenise(texts: Sequence[str], settings: TextSettings) -> Corpus:
    """The unpruned corpus of texts from `wording.readable`. Its `reviews` index into them."""
    if settings.tokenised or not len(texts):
        return Corpus.of(filter(None, text.split(" ")) for text in texts)
    settings = settled(settings, texts)
    vocabulary: list[str] = []
    encode = _encoder(settings, vocabulary)
    words, lengths, documents = [], [], []
    for batch, counts in _batches(texts, settings):
        codes = np.array(encode(batch), np.int32)
        codes = codes[codes != _DROPPED]
        words.append(codes[codes != _END])
        lengths.append(np.diff(np.flatnonzero(codes == _END), prepend=-1) - 1)
        documents += counts
    return Corpus(
        tuple(vocabulary),
        np.concatenate(words),
        np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64),
        np.repeat(np.arange(len(texts), dtype=np.int32), documents),
    )


def segmenter_versions(settings: TextSettings) -> dict[str, str]:
    """Package -> version, for the packages that decide the words under settled settings."""
    from importlib.metadata import version

    packages = () if settings.tokenised else _PACKAGES.get(settings.language or "", ())
    return {package: version(package) for package in packages}


def _batches(texts: Sequence[str], settings: TextSettings) -> Iterator[tuple[str, list[int]]]:
    """Documents as lines, with how many of them each review has."""
    lines: list[str] = []
    counts: list[int] = []
    size = 0
    for position, text in enumerate(texts, 1):
        documents = sentences(text, settings)
        lines += documents
        counts.append(len(documents))
        size += len(text)
        if size >= _BATCH_CHARACTERS or position == len(texts):
            yield "\n".join(lines) + "\n", counts
            lines, counts, size = [], [], 0


def _encoder(settings: TextSettings, vocabulary: list[str]) -> Callable[[str], list[int]]:
    """A function from lines to word ids, which appends new words to the vocabulary."""
    name = settings.language or ""
    dictionary, unwanted, wanted = (
        {" ".join(folded(word, name).split()) for word in words} - {""}
        for words in (settings.dictionary, settings.stop_words, settings.keep_words)
    )
    # A phrase can only be dropped whole. An English word goes by its lemma instead.
    whole = dictionary | {term for term in unwanted if name != "en" or " " in term}
    language = _language(name, whole)
    verbatim = {term.replace(" ", "_") for term in whole | wanted} | {"\n"}

    @cache
    def word(piece: str) -> str:
        return piece.lower() if piece.lower() in verbatim else language.word(piece)

    dropped = {word(term.replace(" ", "_")) for term in unwanted}
    dropped |= language.stop_words - verbatim | {""}

    @cache
    def code(word: str) -> int:
        if word == "\n":
            return _END
        if word in dropped:
            return _DROPPED
        vocabulary.append(word)
        return len(vocabulary) - 1

    def encode(lines: str) -> list[int]:
        words = list(map(word, language.cut(folded(lines, name))))
        if language.negation:
            language.negation.join(words)
        return list(map(code, words))

    return encode


def _language(name: str, terms: Collection[str]) -> Language:
    """Each language loads a dictionary of its own, so only the one that is needed is imported."""
    if name == "zh":
        from lifelong.text.chinese import chinese

        return chinese(terms)
    if name == "ja":
        from lifelong.text.japanese import japanese

        return japanese(terms)
    from lifelong.text.english import english

    return english(terms)
