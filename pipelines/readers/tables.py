"""Rows of text cells, and finding the header among them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from pipelines.readers import names
from pipelines.readers.cells import is_figure
from pipelines.readers.options import ReadOptions

Row = list[str]

_SAMPLED_ROWS = 60
_TITLE_ROWS = 30
_TITLE_LINES = 3
"""Above a single column, where a title cannot be told from a review by its width."""
_TOTAL = re.compile("(?:(?:grand )?totals?|sum|合计|总计|汇总)[:：]?", re.IGNORECASE)
_NAME = re.compile(r"[^，。！？,!?\n]{0,40}")
_CONTENT = re.compile(r"\w")


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    """A column that has no name has ""."""
    rows: Iterable[Row]
    """To be read once. A row may be shorter or longer than `names`."""
    notes: tuple[str, ...] = ()
    separator: str | None = None
    """Where the cells were cut from lines, which makes a surplus cell part of the text."""


def grid_table(rows: Iterable[Row], options: ReadOptions, separator: str | None = None) -> Table:
    """The records of a sheet or a delimited file, without titles, blanks and repeated headers."""
    rows = iter(rows)
    start: list[Row] = []
    sample: list[Row] = []
    places: list[int] = []
    for row in rows:
        if any(map(str.strip, row)):
            sample.append([cell.strip() for cell in row])
            places.append(len(start))
        if sample:
            start.append(row)
        if len(sample) == _SAMPLED_ROWS:
            break
    if not sample:
        return Table([], [])
    header = find_header(sample, options)
    above = _first_record(sample) if header is None else header
    body = chain(start[places[above] + (header is not None) :], rows)
    heading = [""] * usual_width(sample) if header is None else sample[header]
    notes = (f"skipped {above} title row{'s' * (above > 1)}",) if above else ()
    return Table(heading, filter(_record_test(heading), body), notes, separator)


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def find_header(sample: Sequence[Row], options: ReadOptions) -> int | None:
    """The row that names the columns, among rows that are not blank."""
    if options.header is False:
        return None
    if (named := named_header(sample, options)) is not None:
        return named
    first = _first_record(sample)
    return first if options.header or _heads(sample[first], sample[first + 1 :]) else None


def named_header(sample: Sequence[Row], options: ReadOptions) -> int | None:
    """The row with the most names that exports are known to use, or that the user has given."""
    asked = {names.plain(name) for name in options.columns.values() if not name.isdigit()} - {""}
    columns = _filled_columns(sample)
    scores, records = [], 0
    for place, row in enumerate(sample[: _TITLE_ROWS if columns > 1 else _TITLE_LINES + 1]):
        cells = list(filter(None, row))
        texts = sum(names.rank(c, "text") is not None or names.plain(c) in asked for c in cells)
        known = max(texts, sum(map(names.is_known, cells)))
        only_names = all(_NAME.fullmatch(cell) and not is_figure(cell) for cell in cells)
        wide_enough = len(cells) > 1 or (texts > 0 and (columns <= 2 or place == 0))
        if known and wide_enough and (only_names or known > 2):
            scores.append((len(cells) > 1, texts > 0, known, -place))
        records += len(cells) >= max(3, 0.6 * columns)
        if records == 4:
            break
    return -max(scores)[-1] if scores else None


def _filled_columns(sample: Sequence[Row]) -> int:
    return usual_width([list(filter(None, row)) for row in sample])


def _first_record(sample: Sequence[Row]) -> int:
    """Past any titles, which fill one cell of a wider table."""
    if _filled_columns(sample) == 1:
        return 0
    return next(place for place, row in enumerate(sample) if sum(map(bool, row)) > 1)


def _heads(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row of unknown names differs in kind from the rows below it."""
    cells = list(filter(None, row))
    if cells == [str(number) for number in range(len(cells))]:  # as pandas numbers them
        return True
    if not below or not all(_NAME.fullmatch(cell) and not is_figure(cell) for cell in cells):
        return False
    for column, name in enumerate(row):
        values = [other[column] for other in below if len(other) > column and other[column]]
        if name and values and name not in values and _names(name, values, alone=len(cells) == 1):
            return True
    return False


def _names(name: str, values: list[str], *, alone: bool) -> bool:
    """Whether a cell is more likely the name of the values than one more of them."""
    if _mostly(is_figure, values):
        return True
    coded = name.isascii() and name.isidentifier()
    foreign = not _mostly(str.isascii, values)
    if coded and "_" in name:
        return foreign or _mostly(lambda value: " " in value, values)
    return not alone and (names.suggests(name, "hint") or (coded and foreign))


def _mostly(test: Callable[[str], bool], values: Sequence[str]) -> bool:
    return sum(map(test, values)) >= 0.8 * len(values)


def _record_test(header: Row) -> Callable[[Row], bool]:
    """A test that fails blank rows, totals and the header's repeats."""
    heading = list(filter(None, header))

    def is_record(row: Row) -> bool:
        first = row[0].strip() if row else ""
        if first[:1].isalnum() and first != header[0] and not _TOTAL.fullmatch(first):
            return True
        cells = list(filter(None, map(str.strip, row)))
        if len(header) == 1:
            return row == [""] or (bool(cells) and cells != heading)
        if cells == heading or not any(map(_CONTENT.search, cells)):
            return False
        return not (_TOTAL.fullmatch(cells[0]) and all(map(is_figure, cells[1:])))

    return is_record
