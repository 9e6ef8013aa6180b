"""How a source would be read and tokenised."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled, tokenise
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Export
from pipelines.readers.sifting import sift
from pipelines.readers.sources import read_source


@dataclass(frozen=True)
class TokenisedReview:
    row: int
    id: str | None
    rating: float | None
    date: datetime | None
    product: str | None
    text: str
    documents: list[list[str]]
    """Before the words that are rare in the domain are dropped."""


@dataclass(frozen=True)
class Preview:
    """One domain's part of a source, counted as if the knowledge base were empty."""

    domain: str
    columns: Mapping[str, str]
    rows: int
    added: int
    duplicates: int
    empty: int
    language: str | None
    notes: tuple[str, ...]
    reviews: list[TokenisedReview]


def previews(
    source: str | Path, options: ReadOptions, settings: TextSettings, shown: int
) -> list[Preview]:
    return [_preview(export, settings, shown) for export in read_source(source, options)]


def _preview(export: Export, settings: TextSettings, shown: int) -> Preview:
    sifted = sift(export, frozenset())
    texts = sifted.added.texts
    settings = settled(replace(settings, tokenised=export.tokenised), texts)
    corpus = tokenise(texts[:shown], settings)
    reviews = [
        TokenisedReview(
            first.row, first.id, first.rating, first.date, first.product, first.text, []
        )
        for first in islice(sifted.added, shown)
    ]
    for document, position in enumerate(corpus.reviews):
        reviews[position].documents.append(corpus.document(document))
    counts = len(export.reviews), len(texts), sifted.duplicates, sifted.empty
    return Preview(export.domain, export.columns, *counts, settings.language, export.notes, reviews)
