"""What every reader returns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import compress, islice
from typing import NamedTuple

from lifelong.errors import LifelongError
from pipelines.spool import BATCH, Spool


class NoReviewsError(LifelongError):
    """The source is sound but has no records, like the export of a day without reviews."""


class Review(NamedTuple):
    key: bytes
    """16 bytes, equal for an export's records when they are the same review. See `keys`."""
    row: int
    """The record's position in its source, from 0, not counting headers and blank rows."""
    text: str
    """Readable and masked. It may end in a follow-up, which the key leaves out."""
    id: str | None = None
    rating: float | None = None
    date: datetime | None = None
    product: str | None = None


@dataclass(frozen=True, eq=False)
class Reviews:
    """A spooled column for each field of `Review`, so that a pass reads only what it needs."""

    keys: Spool[bytes] = field(default_factory=Spool)
    rows: Spool[int] = field(default_factory=Spool)
    texts: Spool[str] = field(default_factory=Spool)
    ids: Spool[str | None] = field(default_factory=Spool)
    ratings: Spool[float | None] = field(default_factory=Spool)
    dates: Spool[datetime | None] = field(default_factory=Spool)
    products: Spool[str | None] = field(default_factory=Spool)

    @classmethod
    def of(cls, reviews: Iterable[Review]) -> "Reviews":
        found, reviews = cls(), iter(reviews)
        while batch := list(islice(reviews, BATCH)):
            for column, values in zip(vars(found).values(), zip(*batch, strict=True), strict=True):
                column.extend(values)
        return found

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Review]:
        return map(Review._make, zip(*vars(self).values(), strict=True))

    def extend(self, more: "Reviews") -> None:
        for name, column in vars(self).items():
            column.extend(getattr(more, name))

    def only(self, kept: Sequence[int]) -> "Reviews":
        """Those whose flag is set."""
        if all(kept):
            return self
        return Reviews(*(Spool(compress(column, kept)) for column in vars(self).values()))

    def lengthened(self, texts: Mapping[bytes, str]) -> "Reviews":
        """With the text given for a review's key, where that is longer than its own."""
        if not texts or texts.keys().isdisjoint(self.keys):
            return self
        pairs = zip(self.keys, self.texts, strict=True)
        return replace(self, texts=Spool(max(own, texts.get(k, ""), key=len) for k, own in pairs))


@dataclass(frozen=True)
class Export:
    """One domain's part of a source."""

    domain: str
    reviews: Reviews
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

    added: Reviews
    duplicates: int
    empty: int
    followed_up: dict[bytes, str]
    """Known key -> a text with a follow-up, which replaces the known text if it is longer."""
