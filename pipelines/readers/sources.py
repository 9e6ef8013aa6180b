"""The ways in: a file or folder, standard input, a list of texts and a DataFrame."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from lifelong.errors import LifelongError
from pipelines.readers.cells import as_cell
from pipelines.readers.content import as_text, opened, start_of
from pipelines.readers.delimited import delimited_table
from pipelines.readers.exports import column_values, exports
from pipelines.readers.json_records import is_json, json_table
from pipelines.readers.keys import document_keys
from pipelines.readers.options import ReadOptions
from pipelines.readers.paths import STDIN, domain_name, extension, tokenised_files
from pipelines.readers.records import Export, Review, Reviews
from pipelines.readers.tables import Table
from pipelines.readers.tokenised import read_documents

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|table|meta)\b|%PDF-|\{\\rtf", re.IGNORECASE)


def read_source(source: str | Path, options: ReadOptions) -> list[Export]:
    """A file, a tokenised folder or "-". There are several exports only with a domain column."""
    domain = domain_name(source)
    with _named(source):
        files = tokenised_files(source)
        if len(files) > 1:
            raise LifelongError(f"holds several corpora: {', '.join(f.name for f in files)}")
        if not files:
            with _table(source, options) as table:
                return exports(table, domain, options)
        documents = read_documents(files[0], options.encoding)
        reviews = map(Review, document_keys(documents), range(len(documents)), documents)
        return [Export(domain, Reviews.of(reviews), {}, tokenised=True)]


def read_any(source: Any, options: ReadOptions) -> list[Export]:
    """A path, or else a DataFrame or a list of texts, whose domain is nameless."""
    if isinstance(source, str | os.PathLike):
        return read_source(os.fspath(source), options)
    if hasattr(source, "columns"):
        return read_frame(source, "", options)
    return [read_texts(source, "")]


def read_column(source: str | Path, name: str, options: ReadOptions) -> list[str]:
    """Any column of a source, such as its labels: the value at i is for the review with row i."""
    with _named(source):
        if tokenised_files(source):
            raise LifelongError("is a tokenised corpus, which has no columns")
        columns = replace(options, domain_column=name)  # so that the name marks the header
        with _table(source, columns) as table:
            return column_values(table, name, options)


def read_texts(texts: Iterable[str], domain: str) -> Export:
    rows = [[as_cell(text)] for text in texts]
    if not rows:
        return Export(domain, Reviews(), {})
    return exports(Table(["text"], rows), domain, ReadOptions(text_column="text"))[0]


def read_frame(frame: Any, domain: str, options: ReadOptions) -> list[Export]:
    """A DataFrame of pandas or Polars."""
    rows = frame.iter_rows() if hasattr(frame, "iter_rows") else frame.itertuples(index=False)
    table = Table(list(map(str, frame.columns)), (list(map(as_cell, row)) for row in rows))
    with _named("the DataFrame"):
        return exports(table, domain, options)


@contextmanager
def _table(source: str | Path, options: ReadOptions) -> Iterator[Table]:
    if Path(source).is_dir():
        raise LifelongError("is a folder with no .docs or docword file; name the files in it")
    with opened(source) as stream:
        yield _parsed(stream, extension(source), options)


def _parsed(stream: IO[bytes], extension: str, options: ReadOptions) -> Table:
    """The bytes decide the format, since many an "xls" is a TSV file."""
    if start_of(stream).startswith(_WORKBOOKS):
        from pipelines.readers.workbooks import workbook_table

        return workbook_table(stream.read(), options)
    if start_of(stream).startswith(_PARQUET):
        from pipelines.readers.parquet import parquet_table

        return parquet_table(stream.read())
    text = as_text(stream, options.encoding)
    if is_json(text, extension):
        return json_table(text, options)
    if _MARKUP.match(text.rewound().read(200)):
        raise LifelongError("is a web page or a document, not a table; save it as CSV or xlsx")
    return delimited_table(text, extension, options)


@contextmanager
def _named(source: str | Path) -> Iterator[None]:
    """Put the source's name in front of any refusal."""
    name = "standard input" if str(source) == STDIN else source
    try:
        yield
    except OSError as error:
        raise LifelongError(f"{name}: {error.strerror or error}") from None
    except LifelongError as error:
        raise type(error)(f"{name}: {error}") from None
