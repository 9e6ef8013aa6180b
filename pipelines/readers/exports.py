"""From a table to reviews."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from lifelong.text.wording import FOLLOW_UP, parts, readable
from pipelines.readers import cells, limits
from pipelines.readers.columns import Column, choose, find, profile
from pipelines.readers.dates import has_date, read_dates
from pipelines.readers.keys import Records, is_real_id, review_keys
from pipelines.readers.options import ReadOptions
from pipelines.readers.paths import storable
from pipelines.readers.records import Export, NoReviewsError, Review
from pipelines.readers.tables import Row, Table

_SAMPLED_ROWS = 500
_SHOWN_ROLES = ("text", "follow_up", "id", "rating", "date", "product", "domain")


def exports(table: Table, domain: str, options: ReadOptions) -> list[Export]:
    """One export, or one for each value of the domain column in order of name."""
    _, chosen, rows, notes = _laid_out(table, options)
    texts, raw = _gathered(rows, chosen)
    nothing = [None] * len(texts)
    records = Records(
        texts,
        ids=list(map(cells.identifier, raw.pop("id", ()))) or nothing,
        ratings=list(map(cells.rating, raw["rating"])) or nothing,
        dates=read_dates(raw["date"], options.date_order) or nothing,
        products=list(map(cache(_name), raw.pop("product", ()))) or nothing,
        buyers=list(map(cells.identifier, raw.pop("buyer", ()))) or nothing,
    )
    notes += _unread("rating", raw.pop("rating"), records.ratings)
    notes += _unread("date", raw.pop("date"), records.dates)
    shown = {role: chosen[role].label for role in _SHOWN_ROLES if role in chosen}
    if "domain" not in chosen:
        return [Export(domain, _reviews(records, range(len(texts))), shown, notes=tuple(notes))]
    members: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(map(cache(_name), raw["domain"])):
        members[name or domain].append(row)
    first, *others = (
        Export(name, _reviews(records.only(members[name]), members[name]), shown)
        for name in sorted(members)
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


def _name(cell: str) -> str | None:
    return storable(cell) or None


def _unread(role: str, raw: list[str], values: Sequence[object]) -> list[str]:
    unread = [c for c, value in zip(raw, values, strict=False) if value is None and c.strip()]
    if not unread:
        return []
    return [f"left out unreadable {role}s: {len(unread):,}, such as {storable(unread[0])[:30]!r}"]


def _reviews(records: Records, rows: Sequence[int]) -> list[Review]:
    """A follow-up on a row of its own becomes a repeat of its review, with the longer text."""
    texts = records.texts
    owners = _follow_up_owners(records)
    follow_ups = {row: texts[row] for row in owners}
    for row in owners:
        texts[row] = ""
    keys = review_keys(records)
    joined: dict[int, str] = {}
    for row, owner in owners.items():
        text = joined.get(owner, texts[owner])
        joined[owner] = text if follow_ups[row] in text else f"{text}\n{follow_ups[row]}"
        limits.check_length(len(joined[owner]), owner)
        keys[row], texts[row] = keys[owner], joined[owner]
    followed_up = (bool(parts(text)[1]) for text in texts)
    details = records.ids, records.ratings, records.dates, records.products
    return list(map(Review, keys, rows, texts, *details, followed_up))


def _follow_up_owners(records: Records) -> dict[int, int]:
    """Row of a follow-up -> row of the one review with its id or buyer.

    Position alone is no proof: a sorted or thinned export would give the words to a stranger.
    """
    texts = records.texts
    follow_ups = {row for row, text in enumerate(texts) if FOLLOW_UP.match(text)}
    owners = {}
    for marks in (records.buyers, records.ids) if follow_ups else ():
        reviews: dict[str | None, dict[str, int]] = {marks[row]: {} for row in follow_ups}
        for row, mark in enumerate(marks):
            if mark and mark in reviews and texts[row] and row not in follow_ups:
                reviews[mark].setdefault(parts(texts[row])[0], row)
        for row in follow_ups:
            candidates = list(islice(reviews[marks[row]].values(), 2))
            unique = marks is records.ids and is_real_id(marks[row])
            if len(candidates) == 1 and (unique or marks[row - 1] == marks[row]):
                owners[row] = candidates[0]
    return dict(sorted(owners.items()))
