"""CSV, TSV and plain lines."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, repeat

from pipelines.readers import limits
from pipelines.readers.cells import is_figure
from pipelines.readers.content import Text
from pipelines.readers.options import ReadOptions
from pipelines.readers.tables import Row, Table, grid_table, named_header, usual_width

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_SEPARATOR_LINE = re.compile(r"sep=(.)\n", re.IGNORECASE)
_SAMPLED_CHARACTERS, _SAMPLED_ROWS = 1 << 18, 200
_TABLES = {".csv", ".tsv", ".tab", ".xls"}

# The limit is the whole process's. A review's length is checked later, with a clearer message.
csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES - 1))


def delimited_table(text: Text, extension: str, options: ReadOptions) -> Table:
    start = text.rewound().read(_SAMPLED_CHARACTERS)
    if declared := _SEPARATOR_LINE.match(start):
        start = start[declared.end() :]
    separator = declared[1] if declared else _separator(start, extension, options)
    quoted = not separator and _has_quoted_cells(text, start, extension, options)
    # Files that were joined end to end keep their byte-order marks.
    lines = map(str.lstrip, islice(text.rewound(), bool(declared), None), repeat("\ufeff"))
    if separator:
        width = usual_width(_sample(start, separator) or [[]])
        table = grid_table(_rows(lines, separator, width), options, separator)
    elif quoted:
        table = grid_table(_reader(lines, _NO_SEPARATOR), options, " ")
    else:
        table = grid_table(([line] for line in lines), options)
    return replace(table, notes=text.notes + table.notes)


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[Row]:
    padded = separator not in (" ", _NO_SEPARATOR)
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)


def _sample(start: str, separator: str) -> list[Row]:
    lines = io.StringIO(start).readlines()
    widths = [[""] * (line.count(separator) + 1) for line in lines[:_SAMPLED_ROWS]]
    rows = _rows(iter(lines), separator, usual_width(widths or [[]]))
    stripped = ([cell.strip() for cell in row] for row in rows)
    return list(islice(filter(any, stripped), _SAMPLED_ROWS))


def _separator(start: str, extension: str, options: ReadOptions) -> str | None:
    """The separator that makes a table of the lines, or None if they are a single column."""
    fits = []
    for separator in filter(start.__contains__, _SEPARATORS):
        if not (rows := _sample(start, separator)):
            continue
        width = usual_width(rows)
        evenness = sum(len(row) == width for row in rows) / len(rows)
        header = named_header(rows, options)
        if header is not None and len(rows[header]) > 1:
            fits.append((True, len(rows[header]), evenness, separator))
        elif header is not None and not _has_figures(rows, width):
            continue  # One name heads it, so the separators are the reviews' own.
        elif width > 1 and evenness >= 0.7 and _is_table(rows, separator, evenness, extension):
            fits.append((False, _has_figures(rows, width), evenness, separator))
    return max(fits, key=lambda fit: fit[:3])[-1] if fits else None


def _is_table(rows: list[Row], separator: str, evenness: float, extension: str) -> bool:
    """Reviews have commas of their own, so even counts of them are not proof enough."""
    width = usual_width(rows)
    if separator == "\t" or _has_figures(rows, width):
        return True
    if evenness < 0.95 or len(rows) < 5:
        return False
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    has_labels = any(len(set(cells)) <= len(cells) / 4 for cells in columns)
    return separator == "|" or (extension in _TABLES and (has_labels or width > 2))


def _has_figures(rows: list[Row], width: int) -> bool:
    columns = zip(*(row for row in rows if len(row) == width > 1), strict=True)
    return any(2 * sum(map(is_figure, cells)) >= len(cells) for cells in columns)


def _has_quoted_cells(text: Text, start: str, extension: str, options: ReadOptions) -> bool:
    """Whether a single column was written by a CSV writer, rather than a review to a line."""
    if extension == ".txt":
        lines = [[line.strip()] for line in start.splitlines()[:_SAMPLED_ROWS] if line.strip()]
        if not lines or named_header(lines, options) is None:
            return False
    return _is_well_quoted(text.rewound(), _NO_SEPARATOR)


def _is_well_quoted(lines: Iterable[str], separator: str) -> bool:
    try:
        for _ in _reader(lines, separator, strict=True):
            pass
    except csv.Error:
        return False
    return True


def _rows(lines: Iterator[str], separator: str, width: int) -> Iterator[Row]:
    """CSV rows, in which a quote that a buyer never closed swallows no other review."""
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for row in _reader(recorded(), separator):
        if len(taken) > 1 and _are_records(taken, separator, width):
            for line in taken:
                yield _line_cells(line, separator)
        else:
            yield row
        taken.clear()


def _are_records(lines: list[str], separator: str, width: int) -> bool:
    whole = sum(line.count(separator) >= width - 1 for line in lines)
    if width < 2 or lines[0].count(separator) < width - 1 or whole < max(2, len(lines) / 2):
        return False
    return separator == "\t" or not _is_well_quoted(lines, separator)


def _line_cells(line: str, separator: str) -> Row:
    if _is_well_quoted([line], separator):
        return next(_reader([line], separator))
    return line.rstrip("\n").split(separator)
