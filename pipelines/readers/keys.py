"""Each review once: the key that says when two records are the same review.

Keys are stored, so what goes into them must never change. They hold only what survives a
re-saving: the letters of the text as first written, and the date to the minute.

A record that can be told from other buyers' by itself has a *firm* key. A short text with no time,
id or buyer, such as a bare 很好, is known only by its place between two firm records, and has a
*placed* key. In bytes:

    F | 15: digest
    P | 4: digest | 4: of the firm key before | 4: of the firm key after | 3: serial

docs/input-files.md gives the rule in full.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from itertools import chain

from lifelong.text.wording import FOLLOW_UP, letters, parts
from pipelines.spool import Spool

NO_KEY = bytes(16)
"""Of a record with no text."""

_LONG_BYTES = 30
"""Ten Chinese characters or thirty letters, which two buyers do not write alike by chance."""
_SAYING, _BEFORE, _AFTER = slice(0, 5), slice(5, 9), slice(9, 13)
_FIRM, _PLACED = b"F", b"P"
_EDGE = bytes(4)
_ROW_NUMBER = re.compile(r"\d{1,7}|\d(?:\.\d+)?[eE]\+\d+")  # or an id that Excel has rounded
_NOBODY = re.compile(r"\*|匿名|^.$|^(?:anonymous|guest|amazon customer|京东用户)$", re.IGNORECASE)


@dataclass(frozen=True)
class Records:
    """An export's columns, each as long as `texts`."""

    texts: Spool[str]
    ids: Spool[str | None]
    ratings: Spool[float | None]
    dates: Spool[datetime | None]
    products: Spool[str | None]
    buyers: Spool[str | None]

    def split(self, groups: Iterable[Sequence[int]]) -> Iterator["Records"]:
        """The records of each group of rows."""
        columns = [list(column) for column in vars(self).values()]
        for rows in groups:
            yield Records(*(Spool(map(column.__getitem__, rows)) for column in columns))


def review_keys(records: Records) -> list[bytes]:
    """A key for each record, equal for those that were saved twice."""
    id_spread = _spread(records.ids, records.texts)
    trust_ids = id_spread > 0.5
    trust_buyers = _spread(records.buyers, records.texts) > 0.5
    ranks = _Ranks()
    keys = []
    for text, review_id, rating, date, product, buyer in zip(*vars(records).values(), strict=True):
        if not text:
            keys.append(NO_KEY)
            continue
        first, later = parts(text)
        said = letters(first or FOLLOW_UP.sub("", later)).encode()
        when = date.isoformat("T", "minutes") if date else ""
        second = date.second if date else 0
        real_id = review_id if trust_ids and is_real_id(review_id) else None
        who = real_id or (buyer if trust_buyers and buyer and not _NOBODY.search(buyer) else None)
        if len(said) >= _LONG_BYTES:
            key = ranks.key(_digest(said, when or who or ""), (second, real_id))
        elif real_id or (who and not _has_time(date)):
            key = ranks.key(_digest(said, f"{when} {who}"), second)
        elif _has_time(date):
            key = ranks.key(_digest(said, when), second or (review_id, buyer, product, rating))
        else:
            key = _PLACED + _digest(said, f"{when} {rating} {product}")[1:5]
        keys.append(key)
    del ranks  # as large as the keys
    if any(map(is_placed, keys)):
        _place(keys, list(records.ids) if id_spread > 0.9 else None)
    return keys


def document_keys(documents: Iterable[str]) -> list[bytes]:
    """Keys for a tokenised corpus, in which equal lines all count."""
    ranks = _Ranks()
    return [ranks.key(_digest(text.encode(), "tokens"), row) for row, text in enumerate(documents)]


def is_real_id(review_id: str | None) -> bool:
    return review_id is not None and not _ROW_NUMBER.fullmatch(review_id)


def is_placed(key: bytes) -> bool:
    return key[:1] == _PLACED


def runs(keys: Sequence[bytes]) -> Iterator[tuple[int | None, list[int], int | None]]:
    """The rows of each run of placed keys, with the firm rows before and after it."""
    before, rows = None, []
    for row, key in enumerate(keys):
        if is_placed(key):
            rows.append(row)
        elif key != NO_KEY:
            if rows:
                yield before, rows, row
                rows = []
            before = row
    if rows:
        yield before, rows, None


class Twins:
    """Placed keys, to be claimed by records that say the same in the same place."""

    def __init__(self, keys: Iterable[bytes] = ()) -> None:
        self._filed: defaultdict[bytes, list[bytes]] = defaultdict(list)
        self.release(set())
        for key in keys:
            self.add(key)

    def add(self, key: bytes) -> None:
        # Any two files have a start in common, so an edge counts only if there is nothing else.
        lone = key[_BEFORE] == key[_AFTER] == _EDGE
        for place in _places(key):
            if lone or not place.endswith(_EDGE):
                self._filed[place].append(key)
        self._filed[key[_SAYING]].append(key)

    def release(self, claimed: set[bytes]) -> None:
        """Start again, with only these keys taken."""
        self._claimed = claimed
        self._left: dict[bytes, Iterator[bytes]] = {}

    def claim(self, key: bytes, *, among_repeats: bool) -> bytes | None:
        """An unclaimed twin with a neighbour in common; or any, if all around is a repeat."""
        places = [*_places(key), key[_SAYING]] if among_repeats else _places(key)
        left = (self._left.setdefault(p, iter(self._filed.get(p, ()))) for p in places)
        twin = next((k for k in chain.from_iterable(left) if k not in self._claimed), None)
        if twin:
            self._claimed.add(twin)
        return twin


def _places(key: bytes) -> list[bytes]:
    return [key[_SAYING] + b"<" + key[_BEFORE], key[_SAYING] + b">" + key[_AFTER]]


def _place(keys: list[bytes], row_numbers: Sequence[str | None] | None) -> None:
    """Complete the keys that so far hold only what they say."""
    first_rows = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
    twins = Twins()
    serials: Counter[bytes] = Counter()
    numbered: dict[tuple[bytes, object], bytes] = {}
    for before, rows, after in runs(keys):
        around = [row for row in (before, after) if row is not None]
        among_repeats = bool(around) and all(first_rows[keys[row]] < row for row in around)
        place = b"".join(_EDGE if row is None else keys[row][1:5] for row in (before, after))
        twins.release(set())
        fresh = []
        for row in rows:
            stem = keys[row] + place
            number = keys[row], row_numbers[row] if row_numbers and row_numbers[row] else row
            key = numbered.get(number) or twins.claim(stem, among_repeats=among_repeats)
            if key is None:
                serials[stem] += 1
                fresh.append(key := stem + serials[stem].to_bytes(3))
            keys[row] = numbered[number] = key
        for key in fresh:
            twins.add(key)


class _Ranks:
    """Numbers the records that share a digest but differ in a detail that re-saving may lose."""

    def __init__(self) -> None:
        self._first: dict[bytes, int] = {}
        self._others: dict[bytes, dict[int, bytes]] = {}

    def key(self, digest: bytes, detail: object) -> bytes:
        mark = hash(detail)
        if self._first.setdefault(digest, mark) == mark:
            return digest
        others = self._others.setdefault(digest, {})
        return others.setdefault(mark, _digest(digest, str(len(others) + 1)))


def _digest(said: bytes, facts: str) -> bytes:
    digest = blake2b(said + b"\0" + facts.encode(), digest_size=15).digest()
    return _FIRM + digest


def _has_time(date: datetime | None) -> bool:
    return date is not None and (date.hour, date.minute, date.second) != (0, 0, 0)


def _spread(values: Sequence[str | None], texts: Sequence[str]) -> float:
    """1 where no value stands beside two texts, and near 0 for a constant."""
    distinct = set(filter(None, values))
    if len(distinct) == sum(map(bool, values)):
        return 1
    if len(distinct) == 1:
        return 0
    pairs = zip(values, (parts(text)[0] for text in texts), strict=True)
    return len(distinct) / max(len(distinct), len({hash(pair) for pair in pairs if all(pair)}))
