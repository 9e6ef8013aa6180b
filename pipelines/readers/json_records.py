"""JSON arrays, JSON Lines, and the pages of a shop's comment API as JSON or JSONP."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from lifelong.errors import LifelongError
from pipelines.readers import limits, names
from pipelines.readers.cells import as_cell
from pipelines.readers.content import Text
from pipelines.readers.options import ReadOptions
from pipelines.readers.tables import Table, grid_table

_EXTENSIONS = {".json", ".jsonl", ".ndjson", ".jsonp"}
_OPENING = r'\{\s*"|\[\s*[{"\[]'
_FILLER = r"(?:[\s,\ufeff\x1a]|//.*|```\w*)*+"
_BARE = re.compile(rf"{_FILLER}(?:{_OPENING})")
# A crawler may log its own label, or the browser's HTML, before the callback, and the
# first pages may have come back empty.
_CALLBACK = re.compile(r'(?:[ -~\t]{0,300}\n){0,5}?\s*[ !#-+\--~\t]{0,300}?\w\((?=\s*\{\s*")')
_BETWEEN_VALUES = re.compile(_FILLER)
_BETWEEN_CALLS = re.compile(r'(?s:.*?)(?:\w\(\s*(?=\{\s*")|\Z)')
_SAMPLED_ITEMS = 50
_MOST_BROKEN_PAGES = 100


def is_json(text: Text, extension: str) -> bool:
    start = text.rewound().read(4096)
    return extension in _EXTENSIONS or bool(_BARE.match(start) or _CALLBACK.match(start))


def json_table(text: Text, options: ReadOptions) -> Table:
    whole = text.rewound().read()
    broken_pages: set[int] = set()
    start = list(islice(_values(whole, broken_pages), 2))
    if broken_pages and not start:
        raise LifelongError("holds no page of valid JSON")
    if len(start) == 1:
        records = _records_of_document(start[0])
        table = record_table(lambda: records, options)
    else:
        table = record_table(lambda: _records_of_items(_values(whole, broken_pages)), options)
    skipped = (f"skipped broken pages: {len(broken_pages):,}",) if broken_pages else ()
    return replace(table, notes=text.notes + table.notes + skipped)


def record_table(records: Callable[[], Iterable[Any]], options: ReadOptions) -> Table:
    """Objects, lists or strings as rows. They are read twice: any of them may bring a new key."""
    first = next((record for record in records() if record is not None), None)
    if isinstance(first, list):
        rows = (record if isinstance(record, list) else [record] for record in records())
        return grid_table((list(map(as_cell, row)) for row in rows), options)
    if not isinstance(first, dict):
        return Table([""], ([as_cell(record)] for record in records()))
    keys: dict[str, Any] = {}
    for record in records():
        keys.update(_flat(record))
        if len(keys) > limits.JSON_FIELDS:
            raise LifelongError(f"has more than the limit of {limits.JSON_FIELDS:,} field names")
    return Table(list(keys), (list(map(as_cell, map(_flat(r).get, keys))) for r in records()))


def _flat(record: Any, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _values(whole: str, broken_pages: set[int]) -> Iterator[Any]:
    """Each top-level value, however they are parted. A crawl may hold pages that were cut off."""
    decode = json.JSONDecoder(strict=False).raw_decode
    called = not _BARE.match(whole) and _CALLBACK.match(whole)
    between = _BETWEEN_CALLS if called else _BETWEEN_VALUES
    end = 0
    while (gap := between.match(whole, end)) and (start := gap.end()) < len(whole):
        try:
            value, end = decode(whole, start)
        except json.JSONDecodeError as error:
            if called and len(broken_pages | {start}) <= _MOST_BROKEN_PAGES:
                broken_pages.add(start)
                end = start
                continue
            place = f"line {error.lineno:,}, column {error.colno:,}"
            raise LifelongError(f"is not valid JSON at {place}: {error.msg}") from None
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            raise LifelongError("holds a JSON number that is too long to read") from None
        if whole.count("{", start, end) + whole.count("[", start, end) > limits.JSON_DEPTH:
            _check_depth(value)
        yield value


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        level = [item for each in level for item in _items(each) if isinstance(item, dict | list)]
    if level:
        raise _too_deep()


def _too_deep() -> LifelongError:
    return LifelongError(f"nests JSON deeper than the limit of {limits.JSON_DEPTH} levels")


def _items(value: dict[str, Any] | list[Any]) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value


def _records_of_document(value: Any) -> list[Any]:
    if (held := _reviews_in(value)) is not None:
        return held
    if isinstance(value, dict) and not _is_review(value):
        return _transposed(value) or _longest_list(value) or [value]
    return value if isinstance(value, list) else [value]


def _records_of_items(items: Iterator[Any]) -> Iterator[Any]:
    """Lines are either pages of reviews or records themselves."""
    start = list(islice(items, _SAMPLED_ITEMS))
    if any(map(_is_review, start)) or all(_reviews_in(item) is None for item in start):
        return chain(start, items)
    return chain.from_iterable(_reviews_in(page) or () for page in chain(start, items))


def _is_review(value: Any) -> bool:
    return isinstance(value, dict) and any(
        isinstance(field, str) and names.rank(key, "text") is not None
        for key, field in value.items()
    )


def _reviews_in(value: Any, *, holder: bool = False) -> list[Any] | None:
    """The reviews listed in a value, at any depth, by their keys or by their holder's name."""
    if not isinstance(value, dict | list) or _is_review(value):
        return None
    if isinstance(value, dict) and (columns := _transposed(value)):
        return columns
    start = list(islice(_items(value), _SAMPLED_ITEMS))
    listing = isinstance(value, list) or _are_alike(start)
    if listing and any(map(_is_review, start)):
        return list(_items(value))
    if isinstance(value, list):
        found = [_reviews_in(item) for item in value]
    else:
        holders = [key for key in value if names.suggests(key, "holder")]
        keys = holders or [key for key in value if not names.suggests(key, "decoy")]
        found = [_reviews_in(value[key], holder=bool(holders)) for key in keys]
    if any(reviews is not None for reviews in found):
        return [review for reviews in found for review in reviews or ()]
    return list(_items(value)) if holder and listing else None


def _are_alike(values: list[Any]) -> bool:
    """Whether an object's values are records under their ids, rather than one record's fields."""
    if all(isinstance(value, list) for value in values):
        return bool(values)
    return all(isinstance(value, dict) for value in values) and (
        len(values) > 1 and all(value.keys() & values[0].keys() for value in values)
    )


def _transposed(value: dict[str, Any]) -> list[Any]:
    """The records of an object of columns, as pandas writes by default."""
    columns = [list(_items(column)) for column in value.values() if isinstance(column, dict | list)]
    if len(columns) < len(value) or len(set(map(len, columns))) != 1:
        return []
    if any(isinstance(cell, dict | list) for column in columns for cell in column[:1]):
        return []
    if not any(names.rank(key, "text") is not None for key in value):
        return []
    keyed = [list(column) for column in value.values() if isinstance(column, dict)]
    if any(keys != keyed[0] or not keys[0].isdigit() for keys in keyed if keys):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _longest_list(value: dict[str, Any]) -> list[Any]:
    lists = [
        _longest_list(item) if isinstance(item, dict) else item
        for item in value.values()
        if isinstance(item, dict | list)
    ]
    return max(lists, key=len, default=[])
