"""From a table to reviews."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count, islice, repeat
from operator import itemgetter
from typing import Any

from lifelong.text.wording import readable
from pipelines.readers import cells, limits
from pipelines.readers.columns import Column, choose, find, profile
from pipelines.readers.dates import has_date, read_dates
from pipelines.readers.follow_ups import keys_and_texts
from pipelines.readers.keys import Records
from pipelines.readers.options import ReadOptions
from pipelines.readers.paths import storable
from pipelines.readers.records import Export, NoReviewsError, Reviews
from pipelines.readers.tables import Row, Table
from pipelines.spool import BATCH, Spool

_SAMPLED_ROWS = 500
_SHOWN_ROLES = ("text", "follow_up", "id", "rating", "date", "product", "domain")


def exports(table: Table, domain: str, options: ReadOptions) -> list[Export]:
    """One export, or one for each value of the domain column in order of name."""
    _, chosen, rows, notes = _laid_out(table, options)
    texts, raw = _gathered(rows, chosen)
    nothing: Spool[Any] = Spool(repeat(None, len(texts)))
    records = Records(
        texts,
        ids=Spool(map(cells.identifier, raw["id"])) or nothing,
        ratings=Spool(map(cells.rating, raw["rating"])) or nothing,
        dates=read_dates(raw["date"], options.date_order) or nothing,
        products=Spool(map(_name, raw["product"])) or nothing,
        buyers=Spool(map(cells.identifier, raw["buyer"])) or nothing,
    )
    notes += _unread("rating", raw["rating"], records.ratings)
    notes += _unread("date", raw["date"], records.dates)
    shown = {role: chosen[role].label for role in _SHOWN_ROLES if role in chosen}
    if "domain" not in chosen:
        return [Export(domain, _reviews(records, range(len(texts))), shown, notes=tuple(notes))]
    members: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(map(_name, raw["domain"])):
        members[name or domain].append(row)
    groups = dict(sorted(members.items()))
    first, *others = (
        Export(name, _reviews(own, rows), shown)
        for (name, rows), own in zip(groups.items(), records.split(groups.values()), strict=True)
    )
    return [replace(first, notes=tuple(notes)), *others]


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
        raise NoReviewsError("holds no reviews")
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
) -> tuple[Spool[str], defaultdict[str, Spool[str]]]:
    """The readable texts, and each other role's cells. The rest of a row is let go."""
    texts: Spool[str] = Spool()
    raw: defaultdict[str, Spool[str]] = defaultdict(Spool)
    others = {role: column.index for role, column in chosen.items()}
    text_index, follow_up_index = others.pop("text"), others.pop("follow_up", None)

    def text_of(row: Row, number: int) -> str:
        text, follow_up = row[text_index], "" if follow_up_index is None else row[follow_up_index]
        limits.check_length(len(text) + len(follow_up), number)
        return readable(text, follow_up)

    while batch := list(islice(rows, BATCH)):
        texts.extend(map(text_of, batch, count(len(texts))))
        for role, index in others.items():
            raw[role].extend(map(itemgetter(index), batch))
    return texts, raw


@lru_cache(maxsize=4096)
def _name(cell: str) -> str | None:
    return storable(cell) or None


def _unread(role: str, raw: Iterable[str], values: Iterable[object]) -> list[str]:
    unread = (c for c, value in zip(raw, values, strict=False) if value is None and c.strip())
    if (example := next(unread, None)) is None:
        return []
    total = 1 + sum(1 for _ in unread)
    return [f"left out unreadable {role}s: {total:,}, such as {storable(example)[:30]!r}"]


def _reviews(records: Records, rows: Sequence[int]) -> Reviews:
    keys, texts = keys_and_texts(records)
    details = records.ids, records.ratings, records.dates, records.products
    return Reviews(Spool(keys), Spool(rows), texts, *details)
