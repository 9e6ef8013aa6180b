"""Reading texts with their tags: from a column, or from a second file with a line for each text."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeAlias

from lifelong.errors import LifelongError
from pipelines import readers
from pipelines.config import Config
from pipelines.readers.paths import STDIN, storable

log = logging.getLogger("lifelong")

File: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = File | Iterable[str] | Any
"""A path, a list of texts or a DataFrame."""

_BETWEEN_TAGS = re.compile(r"[;；|\n，、]|(?<!\d),|,(?!\d)")
_LISTED = re.compile(r"""\[\s*(?:['"].*['"])?\s*\]""", re.DOTALL)


class Tagged(NamedTuple):
    texts: list[str]
    tags: list[list[str]]


def reading(config: Config | None, options: Mapping[str, Any]) -> readers.ReadOptions:
    """How to read a source, which is not split into domains."""
    chosen = (config or Config()).overridden(options).chosen(readers.ReadOptions)
    return replace(chosen, domain_column=None)


def read_tagged(
    source: Source, tags_column: str | None, targets: File | None, options: readers.ReadOptions
) -> Tagged:
    """Every record, in order, with those that lack a text or a tag."""
    if tags_column is not None and targets is None:
        return _with_column(source, tags_column, options)
    if tags_column is not None or targets is None:
        raise LifelongError("the tags come from either a tags column or a targets file")
    if not isinstance(source, str | os.PathLike):
        raise LifelongError("a targets file goes with a file of texts")
    texts = readers.read_texts(_lines(source, options.encoding), "").reviews
    tags = read_phrase_lines(targets, len(texts), options.encoding)
    return Tagged([review.text for review in texts], tags)


def read_phrase_lines(file: File, count: int, encoding: str | None) -> list[list[str]]:
    """The `;`-separated phrases of each line, where there must be a line for each of the texts."""
    lines = _lines(file, encoding)
    if len(lines) < count or any(map(str.strip, lines[count:])):
        raise LifelongError(f"{file}: has {len(lines):,} lines, for {count:,} texts")
    return [_cleaned(re.split("[;；]", line)) for line in lines[:count]]


def read_reviews(source: Source, options: readers.ReadOptions) -> list[readers.Review]:
    """Every record in order. The domain column, if any, is the one with the tags."""
    exports = readers.read_any(source, options)
    columns = exports[0].columns
    if "domain" in columns and columns["domain"] == columns["text"]:
        raise LifelongError(
            f"{source_name(source)}: {columns['text']!r} cannot be both the text and the tags; "
            "name the text with --text-column"
        )
    for line in exports[0].notes:
        log.info("%s", line)
    return sorted((review for e in exports for review in e.reviews), key=lambda review: review.row)


def source_name(source: Source) -> str:
    if not isinstance(source, str | os.PathLike):
        return "the DataFrame"
    return "standard input" if source == STDIN else os.fspath(source)


def split_tags(cell: str) -> list[str]:
    """A list that pandas wrote into a CSV file, `['a', 'b']`, reads as `a;b` does."""
    if _LISTED.fullmatch(cell):
        return _cleaned(tag.strip().strip("'\"") for tag in _BETWEEN_TAGS.split(cell[1:-1]))
    return _cleaned(_BETWEEN_TAGS.split(cell))


def _with_column(source: Any, column: str, options: readers.ReadOptions) -> Tagged:
    from pipelines.readers.cells import as_cell

    if isinstance(source, str) and source == STDIN:
        return _from_standard_input(column, options)
    # Giving the column a role keeps long tags from being taken for the text.
    options = replace(options, domain_column=column)
    if isinstance(source, str | os.PathLike):
        cells = readers.read_column(os.fspath(source), column, options)
    elif column in getattr(source, "columns", ()):
        cells = [as_cell(value) for value in source[column].to_list()]
    else:
        raise LifelongError(f"the source has no column named {column!r}")
    reviews = read_reviews(source, options)
    return Tagged([r.text for r in reviews], [split_tags(cells[r.row]) for r in reviews])


def _from_standard_input(column: str, options: readers.ReadOptions) -> Tagged:
    """The texts and the tags are read in two passes, which a pipe does not allow."""
    from pipelines.readers.content import opened

    with TemporaryDirectory() as folder:
        copy = Path(folder, "stdin")
        try:
            with opened(STDIN) as stream:
                copy.write_bytes(stream.read())
            return _with_column(copy, column, options)
        except LifelongError as error:
            cause = str(error).removeprefix(f"{copy}: ")
            raise LifelongError(f"{source_name(STDIN)}: {cause}") from None


def _lines(file: File, encoding: str | None) -> list[str]:
    from pipelines.readers.content import read_text

    return read_text(Path(file), encoding).removesuffix("\n").split("\n")


def _cleaned(tags: Iterable[str]) -> list[str]:
    from lifelong.text.masking import masked

    return [masked(tag) for tag in map(storable, tags) if tag]
