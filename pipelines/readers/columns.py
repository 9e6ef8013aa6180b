"""Choosing the column for each role, by its name and by what it holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from lifelong.errors import LifelongError
from pipelines.readers import cells, dates, names
from pipelines.readers.options import ReadOptions
from pipelines.readers.paths import storable
from pipelines.readers.tables import Row

_NONE = "none"
_CHECKED_VALUES = 60
_CLEAR_LEAD = 3
"""A column with this many times the words of any rival is the review."""
_CODE = re.compile(r"[!-/:-~]*[0-9][!-~]*")
_SELLER = re.compile(
    "尊敬的|亲爱的|亲[，,~ ]|您好|.{0,4}感谢您|Dear |Thank you for|We(?:'re| are) sorry"
)
_FITS: dict[str, Callable[[str], bool]] = {
    "rating": lambda cell: cells.rating(cell) is not None,
    "date": dates.has_date,
    "id": lambda cell: len(cell) <= 100,
    "product": lambda cell: not names.is_known(cell),  # a crawler labels each row "comment"
    "buyer": bool,
    "follow_up": lambda cell: not cells.is_figure(cell) and cell.lower() not in ("true", "false"),
}
_MISSING = {"null", "none", "nan", "n/a", "na", "-", "无"}


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    values: list[str]
    """Those of the first rows that are not blank."""

    @property
    def label(self) -> str:
        return storable(self.name) or str(self.index)

    def mostly(self, test: Callable[[str], object]) -> bool:
        step = max(1, len(self.values) // _CHECKED_VALUES)
        checked = self.values[::step]
        return 2 * sum(map(bool, map(test, checked))) > len(checked)

    @cached_property
    def bulk(self) -> int:
        """How much is said in it. A product title is long, but it repeats."""
        return sum(len(value.encode(errors="replace")) for value in set(self.values))

    @property
    def is_prose(self) -> bool:
        distinct = len(set(self.values))
        varied = distinct > 5 or 2 * distinct > len(self.values)
        return varied and self.bulk >= 9 * distinct and not self.mostly(_CODE.fullmatch)


def profile(headings: Sequence[str], rows: Sequence[Row]) -> list[Column]:
    columns = []
    for index, name in enumerate(headings):
        values = (row[index].strip() for row in rows if index < len(row))
        columns.append(Column(index, name, [v for v in values if v and v.lower() not in _MISSING]))
    return columns


def choose(columns: list[Column], options: ReadOptions) -> tuple[dict[str, Column], list[str]]:
    """Role -> column, and a note for each choice that had a rival."""
    asked = options.columns
    chosen = {
        role: find(columns, name)
        for role, name in asked.items()
        if name != _NONE or role in ("text", "domain")
    }
    notes: list[str] = []
    for role in ("text", *_FITS):
        if role in asked:
            continue
        taken = {column.index for other, column in chosen.items() if other != "domain"}
        free = [column for column in columns if column.index not in taken]
        candidates = _text_candidates(free) if role == "text" else _candidates(free, role)
        if candidates:
            chosen[role] = candidates[0]
        if len(candidates) > 1 and role not in ("buyer", "follow_up"):
            rivals = " or ".join(column.label for column in candidates[1:])
            notes.append(
                f"took the {role} from {candidates[0].label}, not {rivals}; "
                f"--{role}-column chooses another"
            )
    return chosen, notes


def find(columns: list[Column], wanted: str) -> Column:
    """The column with this name, or with this number."""
    matches = (
        [column for column in columns if column.name == wanted]
        or [column for column in columns if wanted == str(column.index)]
        or [column for column in columns if names.plain(column.name) == names.plain(wanted) != ""]
    )
    if not matches:
        raise LifelongError(f"has no column {wanted!r}, only {_listed(columns)}")
    return matches[0]


def _text_candidates(columns: list[Column]) -> list[Column]:
    """The review's column, and then any that it clearly beats."""
    worded = [column for column in columns if not column.mostly(cells.is_figure)]
    worded = [column for column in worded if not column.mostly(_SELLER.match)] or worded
    prose = [column for column in worded if column.is_prose]
    last_resorts = [column for column in prose if names.suggests(column.name, "last_resort")]
    unknown = [
        column
        for column in prose
        if not (column in last_resorts or names.is_known(column.name))
        and not names.suggests(column.name, "decoy")
    ]
    named = [column for column in worded if names.rank(column.name, "text") is not None]
    # A column named `review` or 评价 may hold only a verdict, beside the review itself.
    said = max((column.bulk for column in named + unknown), default=0)
    named = [column for column in named if column.is_prose or 10 * column.bulk >= said]
    filled = [column for column in worded if column.values]
    candidates = (
        _best_named(named, "text")
        or [column for column in unknown if names.suggests(column.name, "hint")]
        or unknown
        or [column for column in last_resorts if not names.is_known(column.name)]
        or [column for column in filled if len(filled) == 1 and not names.is_known(column.name)]
    )
    if not candidates:
        raise LifelongError(
            f"has no column of review text among {_listed(columns)}; name it with --text-column"
        )
    best, *rivals = sorted(candidates, key=lambda column: -column.bulk)
    close = [c for c in rivals if _CLEAR_LEAD * c.bulk > best.bulk and c.values != best.values]
    if close:
        raise LifelongError(
            f"the review could be in column {' or '.join(c.label for c in [best, *close])}; "
            "say which with --text-column"
        )
    return [best, *rivals]


def _candidates(columns: list[Column], role: str) -> list[Column]:
    """The columns that fit a role equally well."""
    named = [column for column in columns if names.rank(column.name, role) is not None]
    # Few reviews have a follow-up, so the first rows may show none.
    fitting = [c for c in named if c.mostly(_FITS[role]) or (role == "follow_up" and not c.values)]
    if fitting or role not in ("date", "rating"):
        return _best_named(fitting, role)
    if role == "date":
        return [
            c for c in columns if c.mostly(dates.is_date) and not names.suggests(c.name, "not_date")
        ]
    return [column for column in columns if not column.name and _are_stars(column.values)]


def _best_named(columns: list[Column], role: str) -> list[Column]:
    ranks = [names.rank(column.name, role) or 0 for column in columns]
    return [column for column, rank in zip(columns, ranks, strict=True) if rank == min(ranks)]


def _are_stars(values: list[str]) -> bool:
    """1 to 5 with repeats, which neither row numbers nor labels of 0 and 1 are."""
    stars = set(map(cells.rating, values))
    return len(stars) < len(values) and stars <= {1, 2, 3, 4, 5} and not stars <= {1, 2, 3}


def _listed(columns: list[Column]) -> str:
    labels = [column.label[:40] for column in columns if column.name or column.values]
    return ", ".join(labels[:30]) + ", ..." * (len(labels) > 30)
