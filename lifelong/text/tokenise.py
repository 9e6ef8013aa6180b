"""Readable reviews to a corpus.

Sentences are joined into batches, a line each, so that folding and segmenting run in compiled
code over long strings, and Python looks at each distinct piece only once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lifelong.corpus import Corpus
from lifelong.text.language import detect
from lifelong.text.lexicon import Lexicon
from lifelong.text.settings import TextSettings
from lifelong.text.splitting import split

_BATCH_CHARACTERS = 16_000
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
    lexicon = Lexicon(settings)
    words, lengths, documents = [], [], []
    for batch, counts in _batches(texts, settings):
        batch_words, batch_lengths = lexicon.encode(batch)
        words.append(batch_words)
        lengths.append(batch_lengths)
        documents += counts
    vocabulary = lexicon.compact(words)
    return Corpus(
        vocabulary,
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
