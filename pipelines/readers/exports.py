"""From a table to reviews."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from sys import intern
from typing import Any

from lifelong.errors import LifelongError
from lifelong.text.wording import parts, readable
from pipelines.readers import cells, limits
from pipelines.readers.columns import Column, choose, find, profile
from pipelines.readers.dates import has_date, read_dates
from pipelines.readers.keys import Records, is_real_id, review_keys
from pipelines.readers.options import ReadOptions
from pipelines.readers.paths import storable
from pipelines.readers.records import Export, Review
from pipelines.readers.tables import Row, Table

_SAMPLED_ROWS = 500
_SHOWN_ROLES = ("text", "follow_up", "id", "rating", "date", "product", "domain")


def exports(table: Table, domain: str, options: ReadOptions) -> list[Export]:
    """One export, or one for each value of the domain column in order of name."""
    _, chosen, rows, notes = _laid_out(table, options)
    texts, raw = _gathered(rows, chosen)
    nothing = [None] * len(texts)
    values: dict[str, Sequence[Any]] = {
        "id": list(map(cells.identifier, raw["id"])),
        "rating": list(map(cells.rating, raw["rating"])),
        "date": read_dates(raw["date"], options.date_order),
        "product": [intern(storable(cell)) or None for cell in raw["product"]],
        "buyer": list(map(cells.identifier, raw["buyer"])),
    }
    for role in ("rating", "date"):
        notes += _unread(role, raw[role], values[role])
    places: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(raw["domain"]):
        places[storable(name) or domain].append(row)
    del raw
    columns = [texts, *(column or nothing for column in values.values())]
    shown = {role: chosen[role].label for role in _SHOWN_ROLES if role in chosen}
    if not places:
        reviews = _reviews(Records(*columns), range(len(texts)))  # type: ignore[arg-type]
        return [Export(domain, reviews, shown, notes=tuple(notes))]
    split = []
    for name, members in sorted(places.items()):
        records = Records(*([column[row] for row in members] for column in columns))
        # What is said of the file is said once.
        split.append(
            Export(name, _reviews(records, members), shown, notes=() if split else tuple(notes))
        )
    return split


def column_values(table: Table, name: str, options: ReadOptions) -> list[str]:
    columns, _, rows, _ = _laid_out(table, options)
    index = find(columns, name).index
    return [row[index].strip() for row in rows]


def _laid_out(
    table: Table, options: ReadOptions
) -> tuple[list[Column], dict[str, Column], Iterator[Row], list[str]]:
    """All the columns, those chosen, rows of full width, and what the user should be told."""
    rows = iter(table.rows)
    sample = list(islice(rows, _SAMPLED_ROWS))
    if not sample:
        raise LifelongError("holds no reviews")
    columns = profile(table.names, sample)
    chosen, notes = choose(columns, options)
    return columns, chosen, _evened(chain(sample, rows), table, chosen), [*table.notes, *notes]


def _evened(rows: Iterator[Row], table: Table, chosen: Mapping[str, Column]) -> Iterator[Row]:
    width, text = len(table.names), chosen["text"].index
    tests = {"rating": lambda cell: cells.rating(cell) is not None, "date": has_date}
    checks = [(chosen[role].index, test) for role, test in tests.items() if role in chosen]
    for row in rows:
        if len(row) < width:
            row = row + [""] * (width - len(row))
        elif table.separator and any(map(str.strip, row[width:])):
            # Usually a review whose own commas were not quoted, unless mending breaks the rest.
            end = text + len(row) - width + 1
            mended = [*row[:text], f"{table.separator} ".join(row[text:end]), *row[end:]]
            row = max(mended, row, key=lambda way: sum(test(way[i]) for i, test in checks))
        yield row


def _gathered(
    rows: Iterator[Row], chosen: Mapping[str, Column]
) -> tuple[list[str], defaultdict[str, list[str]]]:
    """The readable texts, and each other role's cells. The rest of a row is let go at once."""
    texts: list[str] = []
    raw: defaultdict[str, list[str]] = defaultdict(list)
    others = {role: column.index for role, column in chosen.items()}
    text_index, follow_up_index = others.pop("text"), others.pop("follow_up", None)
    keepers = [(raw[role].append, index) for role, index in others.items()]
    shared: dict[str, str] = {}
    repeating = [others[role] for role in ("product", "domain") if role in others]
    for number, row in enumerate(rows):
        text = row[text_index]
        follow_up = "" if follow_up_index is None else row[follow_up_index]
        limits.check_length(len(text) + len(follow_up), number)
        texts.append(readable(text, follow_up))
        for index in repeating:
            row[index] = shared.setdefault(row[index], row[index])
        for keep, index in keepers:
            keep(row[index])
    return texts, raw


def _unread(role: str, raw: list[str], values: Sequence[object]) -> list[str]:
    unread = [
        cell for cell, value in zip(raw, values, strict=True) if value is None and cell.strip()
    ]
    if not unread:
        return []
    return [f"left out {len(unread):,} unreadable {role}s, such as {storable(unread[0])[:30]!r}"]


def _reviews(records: Records, rows: Sequence[int]) -> list[Review]:
    keys = review_keys(records)
    followed_up = [bool(parts(text)[1]) for text in records.texts]
    if any(followed_up):
        _join_follow_up_rows(records, keys)
    details = records.ids, records.ratings, records.dates, records.products
    return list(map(Review, keys, rows, records.texts, *details, followed_up))


def _join_follow_up_rows(records: Records, keys: list[bytes]) -> None:
    """A follow-up on a row of its own joins the one review that has its id."""
    firsts: dict[str | None, int | None] = {}
    follow_ups = []
    for row, (review_id, text) in enumerate(zip(records.ids, records.texts, strict=True)):
        if not (text and review_id):
            continue
        if not parts(text)[0]:
            follow_ups.append(row)
        elif (first := firsts.setdefault(review_id, row)) is not None and keys[first] != keys[row]:
            firsts[review_id] = None
    for row in follow_ups:
        first = firsts.get(records.ids[row])
        if first is not None and (is_real_id(records.ids[row]) or first == row - 1):
            if records.texts[row] not in records.texts[first]:
                records.texts[row] = f"{records.texts[first]}\n{records.texts[row]}"
            keys[row] = keys[first]
