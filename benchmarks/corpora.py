"""The benchmark's domains as corpora, for the scripts that call a learner directly."""

from functools import cache
from pathlib import Path

from lifelong.corpus import Corpus
from pipelines.readers import ReadOptions, read_source


@cache
def corpus_of(folder: Path) -> Corpus:
    (export,) = read_source(folder, ReadOptions())
    return Corpus.of(review.text.split() for review in export.reviews)
