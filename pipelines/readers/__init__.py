"""Review exports, as people save them, to records."""

import csv
import gzip
import io
from collections.abc import Collection, Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Any

from lifelong.errors import LifelongError
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Export, Review, Sifted

__all__ = [
    "Export",
    "ReadOptions",
    "Review",
    "Sifted",
    "domain_name",
    "read_column",
    "read_frame",
    "read_source",
    "read_texts",
    "sift",
]


def domain_name(path: str | Path) -> str:
    path = Path(path)
    return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def _key(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def _rows(source: str | Path) -> list[dict[str, str]]:
    try:
        data = Path(source).read_bytes()
        text = (gzip.decompress(data) if str(source).endswith(".gz") else data).decode("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise LifelongError(f"{source}: {error}") from None
    return list(csv.DictReader(io.StringIO(text, newline="")))


def read_source(source: str | Path, options: ReadOptions) -> list[Export]:
    from datetime import datetime

    path = Path(source)
    if path.is_dir():
        docs = next(path.glob("*.docs"))
        words = dict(x.split(":", 1) for x in docs.with_suffix(".vocab").read_text().splitlines())
        texts = [" ".join(words[w] for w in x.split()) for x in docs.read_text().splitlines()]
        reviews = [Review(_key(f"{i} {t}"), i, t) for i, t in enumerate(texts)]
        return [Export(domain_name(path), reviews, {}, tokenised=True)]
    reviews = []
    for i, row in enumerate(_rows(source)):
        rating, date = row.get("rating"), row.get("date")
        form = "%Y/%m/%d %H:%M" if date and "/" in date else "%Y-%m-%d %H:%M:%S"
        when = datetime.strptime(date, form) if date else None
        text = row[options.text_column or "text"]
        reviews.append(
            Review(_key(str(row)), i, text, None, float(rating) if rating else None, when)
        )
    return [Export(domain_name(path), reviews, {"text": "text"})]


def read_texts(texts: Iterable[str], domain: str) -> Export:
    return Export(domain, [Review(_key(t), i, t) for i, t in enumerate(texts)], {})


def read_frame(frame: Any, domain: str, options: ReadOptions) -> list[Export]:
    return [read_texts(frame[options.text_column or "text"], domain)]


def read_column(source: str | Path, name: str, options: ReadOptions) -> list[str]:
    return [row[name] for row in _rows(source)]


def sift(export: Export, known_keys: Collection[bytes]) -> Sifted:
    filled = [r for r in export.reviews if r.text]
    added = list({r.key: r for r in filled if r.key not in known_keys}.values())
    return Sifted(added, len(filled) - len(added), len(export.reviews) - len(filled), [])
