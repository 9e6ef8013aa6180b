"""Readable reviews to a corpus.

Sentences are joined into batches, a line each, so that folding and segmenting run in compiled
code over long strings, and Python looks at each distinct piece only once.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus
from lifelong.text.language import detect
from lifelong.text.lexicon import Lexicon
from lifelong.text.settings import TextSettings
from lifelong.text.splitting import split

_In = TypeVar("_In")
_Out = TypeVar("_Out")

_BATCH_CHARACTERS, _BATCHES_AHEAD = 64_000, 3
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


def tokenise(texts: Sequence[str], settings: TextSettings, threads: int = 1) -> Corpus:
    """The unpruned corpus of texts from `wording.readable`. Its `reviews` index into them."""
    if settings.tokenised or not len(texts):
        return Corpus.of(filter(None, text.split(" ")) for text in texts)
    settings = settled(settings, texts)
    lexicon = Lexicon(settings)

    def cut(batch: tuple[str, list[int]]) -> tuple[list[str], Ints]:
        return lexicon.cut(batch[0]), np.array(batch[1], np.int32)

    # rjieba releases the GIL. The rest is Python, which a third thread would not speed up.
    batches = _batches(texts, settings)
    cuts = _ahead(cut, batches) if threads > 1 else map(cut, batches)
    parts = (Corpus((), *lexicon.encode(pieces), reviews) for pieces, reviews in cuts)
    numbered = Corpus.joined((), parts)
    return replace(numbered, vocabulary=lexicon.compact([part.words for part in numbered.parts()]))


def segmenter_versions(settings: TextSettings) -> dict[str, str]:
    """Package -> version, for the packages that decide the words under settled settings."""
    from importlib.metadata import version

    packages = () if settings.tokenised else _PACKAGES.get(settings.language or "", ())
    return {package: version(package) for package in packages}


def _batches(texts: Sequence[str], settings: TextSettings) -> Iterator[tuple[str, list[int]]]:
    """Documents as lines, with the position of each one's review."""
    lines: list[str] = []
    reviews: list[int] = []
    size, last = 0, len(texts) - 1
    for position, text in enumerate(texts):
        documents = sentences(text, settings)
        lines += documents
        reviews += [position] * len(documents)
        size += len(text)
        if size >= _BATCH_CHARACTERS or position == last:
            yield "\n".join(lines) + "\n", reviews
            lines, reviews, size = [], [], 0


def _ahead(function: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """Like `map`, with the calls made a little early on another thread."""
    with ThreadPoolExecutor(1) as helper:
        calls = (helper.submit(function, item) for item in items)
        waiting = deque(islice(calls, _BATCHES_AHEAD))
        while waiting:
            waiting.extend(islice(calls, 1))
            yield waiting.popleft().result()
