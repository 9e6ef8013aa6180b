"""What a single cell holds."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from pipelines.readers.dates import is_date
from pipelines.readers.paths import storable

_MISSING = {"nan", "NaT", "<NA>"}
_NUMBER = re.compile(r"[-+]?\d[\d,.\s]*(?:[eE][-+]?\d+)?%?")
_URL = re.compile(r"(?:https?:)?//\S+")
_RATING = re.compile(
    r"(?:star\W?)*(?:rated ?)?(\d+(?:[.,]\d+)?(?:e[-+]?\d+)?) ?(?:(?:/|out of|of) ?\d+(?:\.0)?)? ?"
    r"(?:stars?|[颗顆]?星级?(?:[好中差]评)?|分|★)?"
)
_NUMERALS = str.maketrans("一二两三四五", "122345")
_HIGHEST_RATING = 100
_GROUPED = re.compile(r"\d{1,3}(?:[,.\s]\d{3})+")
_FLOAT = re.compile(r"\d{1,20}\.0|\d\.\d{6,15}[eE]\+?[01]?\d")


def as_cell(value: object) -> str:
    """A spreadsheet's, JSON's or DataFrame's value as a CSV file would have it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list):
        return "\n".join(item for item in value if isinstance(item, str))
    return "" if value is None or str(value) in _MISSING else str(value)


def is_figure(cell: str) -> bool:
    """Whether it is a number, a date or a link, and so neither a review nor a column's name."""
    cell = cell.strip()
    return bool(_NUMBER.fullmatch(cell) or _URL.fullmatch(cell)) or is_date(cell)


@lru_cache(maxsize=1024)
def rating(cell: str) -> float | None:
    """Reads 4, 4.0, 4/5, 4星, 四星, star4, ★★★★☆ and 4.0 out of 5 stars."""
    cell = unicodedata.normalize("NFKC", cell).strip().lower().translate(_NUMERALS)
    if cell and not cell.strip("★⭐☆\ufe0f"):
        return float(cell.count("★") + cell.count("⭐"))
    match = _RATING.fullmatch(cell)
    value = float(match[1].replace(",", ".")) if match else None
    return value if value is not None and value <= _HIGHEST_RATING else None


def identifier(cell: str) -> str | None:
    """An id without what a spreadsheet adds to numbers."""
    if cell.isalnum():
        return cell
    cell = storable(cell)
    if _FLOAT.fullmatch(cell):
        return str(int(Decimal(cell)))
    return "".join(filter(str.isdigit, cell)) if _GROUPED.fullmatch(cell) else cell or None
