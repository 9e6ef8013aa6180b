"""Dates as exports spell them. A time zone is dropped, which leaves the buyer's own clock."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from lifelong.errors import LifelongError
from pipelines.spool import Spool

_YEARS = range(1970, 2100)
_UNIX_EPOCH, _SPREADSHEET_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_SPREADSHEET_DAYS = range(30_000, 73_000)
_LONGEST = 100
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"\b({'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"

_ISO = re.compile(  # a short cut for the commonest form, on days that every month has
    r"20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)?",
    re.ASCII,
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_SHORT_CHINESE = re.compile(r"(?<!\d)(\d\d)年(\d\d?)月(\d\d?)")
_DAY_FIRST = re.compile(rf"(?<!\d){_DAY}[ -](?:of )?{_MONTH},?[ -](\d{{4}}|\d\d)(?![\d:])")
_MONTH_FIRST = re.compile(
    rf"(?:{_MONTH}|^(\d\d)(?= \d\d?,)) {_DAY},?(?: [\d:]{{8}}(?: \S+)?)? (\d{{4}})"
)
_UNORDERED = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?![\d.])")
_TIME = re.compile(r"(?<![\d+:-])(\d\d?)[:时点](\d\d?)(?:[:分](\d\d?))?")
_AFTERNOON, _MORNING = (
    re.compile(r"(?<![a-z])p\.?m\b|下午|晚上"),
    re.compile(r"(?<![a-z])a\.?m\b|上午"),
)
_BARE_NUMBER = re.compile(r"\d{5,13}(?:\.\d+)?")
_LETTERS = re.compile(r"[^\W\d]")
_MOST_LETTERS = 16


class _Unordered(NamedTuple):
    """A date such as 01/02/2024, which only its column can settle."""

    fields: tuple[str, str, str]
    time: tuple[int, int, int]

    def read(self, order: str) -> datetime | None:
        year, month, day = (self.fields[order.index(part)] for part in "ymd")
        return _date(year, month, day, self.time) if len(year) > 1 and len(day) <= 2 else None


def has_date(cell: str) -> bool:
    """Whether a cell of a date column can be read. There a bare number may count days."""
    return _read(cell) is not None


def is_date(cell: str) -> bool:
    """Whether a cell of any column is a date and little else."""
    if len(cell) > _LONGEST or _BARE_NUMBER.fullmatch(cell):
        return False
    wide = sum(letter > "\u3000" and letter not in "年月日时分秒" for letter in cell)
    return wide <= 2 and len(_LETTERS.findall(cell)) <= _MOST_LETTERS and has_date(cell)


def read_dates(cells: Iterable[str], order: str | None) -> Spool[datetime | None]:
    """A column's dates. One order of day and month must fit them all."""
    unordered: dict[tuple[str, str, str], str] = {}

    def read(cell: str) -> datetime | _Unordered | None:
        if isinstance(date := _read(cell), _Unordered):
            unordered.setdefault(date.fields, cell)
        return date

    dates: Spool[Any] = Spool(map(read, cells))
    if not unordered:
        return dates
    order = order or _order(unordered, next(iter(unordered.values())).strip())
    return Spool(date.read(order) if isinstance(date, _Unordered) else date for date in dates)


def _order(dates: Iterable[tuple[str, str, str]], example: str) -> str:
    days = [_Unordered(fields, (0, 0, 0)) for fields in dates]
    readings = {order: [day.read(order) for day in days] for order in ("dmy", "mdy", "ymd")}
    sound = [any(ways) for ways in zip(*readings.values(), strict=True)]
    fitting = {o: read for o, read in readings.items() if list(map(bool, read)) == sound}
    if "ymd" in fitting and len(fitting) > 1:
        # With two digits for the year, it is the end that varies less.
        firsts, lasts = ({day.fields[end] for day in days} for end in (0, 2))
        if len(firsts) != len(lasts):
            fitting = {
                o: r for o, r in fitting.items() if (o == "ymd") == (len(firsts) < len(lasts))
            }
    if len(set(map(tuple, fitting.values()))) == 1:
        return next(iter(fitting))
    doubt = f"could be {' or '.join(fitting)}" if fitting else "mix orders of day and month"
    raise LifelongError(f"dates such as {example} {doubt}; say which with --date-order")


def _read(cell: str) -> datetime | _Unordered | None:
    if _ISO.fullmatch(cell):
        return datetime.fromisoformat(cell)
    if len(cell) > _LONGEST:
        return None
    cell = " ".join(unicodedata.normalize("NFKC", cell).lower().split())
    if _BARE_NUMBER.fullmatch(cell):
        return _from_number(cell)
    if found := _YEAR_FIRST.search(cell) or _SHORT_CHINESE.search(cell):
        return _date(found[1], found[2], found[3], _time(cell))
    if found := _DAY_FIRST.search(cell):
        return _date(found[3], _MONTHS.index(found[2]) + 1, found[1], _time(cell))
    if found := _MONTH_FIRST.search(cell):
        return _date(found[4], found[2] or _MONTHS.index(found[1]) + 1, found[3], _time(cell))
    if found := _UNORDERED.match(cell):
        return _Unordered((found[1], found[3], found[4]), _time(cell))
    return None


def _time(cell: str) -> tuple[int, int, int]:
    found = _TIME.search(cell)
    if not found:
        return 0, 0, 0
    hour, minute, second = map(int, found.groups("0"))
    if _AFTERNOON.search(cell):
        hour = hour % 12 + 12
    elif _MORNING.search(cell):
        hour %= 12
    return hour, minute, second


def _from_number(cell: str) -> datetime | None:
    """20210815, a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    number = float(cell)
    digits = len(str(int(number)))
    if digits == 8:
        return _date(cell[:4], cell[4:6], cell[6:8], (0, 0, 0))
    if int(number) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if digits not in (9, 10, 12, 13):
        return None
    date = _UNIX_EPOCH + timedelta(seconds=int(number) // (1000 if digits > 10 else 1))
    return date if date.year in _YEARS else None


def _date(year: str, month: str | int, day: str, time: tuple[int, int, int]) -> datetime | None:
    full_year = int(year) if len(year) == 4 else (int(year) - 70) % 100 + 1970
    try:
        return datetime(full_year, int(month), int(day), *time) if full_year in _YEARS else None
    except ValueError:
        return None
