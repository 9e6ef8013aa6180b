"""Reviews to a corpus."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lifelong.corpus import Corpus
from lifelong.text.settings import TextSettings


def settled(settings: TextSettings, texts: Sequence[str]) -> TextSettings:
    """The settings with the language filled in."""
    chinese = re.search("[一-鿿]", "".join(texts[:200]))
    return replace(settings, language=settings.language or ("zh" if chinese else "en"))


def sentences(text: str, settings: TextSettings) -> list[str]:
    """The part of the text behind each of its documents."""
    if settings.tokenised or settings.unit == "review":
        return [text]
    return [s for s in re.split(r"[。！？!?\n]+|\. ", text) if s.strip()]


def tokenise(texts: Sequence[str], settings: TextSettings) -> Corpus:
    """The unpruned corpus, whose `reviews` index into `texts`."""
    if settings.tokenised:
        return Corpus.of(text.split() for text in texts)
    import rjieba
    from stopwordsiso import stopwords

    stop = stopwords(["zh", "en"])
    parts = [(i, s) for i, text in enumerate(texts) for s in sentences(text, settings)]
    return Corpus.of(
        ([w for w in rjieba.cut(s.lower()) if w.isalpha() and w not in stop] for _, s in parts),
        [i for i, _ in parts],
    )


def segmenter_versions(settings: TextSettings) -> dict[str, str]:
    """Package -> version, for the packages that decide this language's words."""
    from importlib.metadata import version

    return {"rjieba": version("rjieba")}
