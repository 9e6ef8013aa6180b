"""What every reader returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from lifelong.errors import LifelongError


class NoReviewsError(LifelongError):
    """The source is sound but has no records, like the export of a day without reviews."""


class Review(NamedTuple):
    key: bytes
    """16 bytes, equal for an export's records when they are the same review. See `keys`."""
    row: int
    """The record's position in its source, from 0, not counting headers and blank rows."""
    text: str
    """Readable and masked."""
    id: str | None = None
    rating: float | None = None
    date: datetime | None = None
    product: str | None = None
    followed_up: bool = False
    """Whether the text ends in a follow-up, which the key leaves out."""


@dataclass(frozen=True)
class Export:
    """One domain's part of a source."""

    domain: str
    reviews: list[Review]
    """Every record in order, with those that repeat a key and those whose text is empty."""
    columns: Mapping[str, str]
    """Role (text, follow_up, id, rating, date, product, domain) -> the column that was taken."""
    tokenised: bool = False
    """Whether each text is one document of space-separated words, to be taken as it is."""
    notes: tuple[str, ...] = ()
    """What else the user should be told, a line each."""


@dataclass(frozen=True)
class Sifted:
    """An export's records against a domain's: `len(added) + duplicates + empty` is all of them."""

    added: list[Review]
    duplicates: int
    empty: int
    followed_up: list[Review]
    """Duplicates that carry a follow-up. Each replaces the stored text of its key, if longer."""
