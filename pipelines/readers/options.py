"""What a user can say about a source. Imports nothing heavy, so that help stays quick."""

import codecs
from dataclasses import dataclass

from lifelong.errors import LifelongError

_ROLES = ("text", "id", "rating", "date", "product", "domain")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. A column is a name, or a number counted from 0."""

    text_column: str | None = None
    id_column: str | None = None
    rating_column: str | None = None
    date_column: str | None = None
    product_column: str | None = None
    domain_column: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    header: bool | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise LifelongError(f"the date order must be one of {', '.join(DATE_ORDERS)}")
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except (LookupError, ValueError):
                raise LifelongError(f"no encoding is named {self.encoding!r}") from None

    @property
    def columns(self) -> dict[str, str]:
        """Role -> column, for those that were given."""
        given = {role: getattr(self, f"{role}_column") for role in _ROLES}
        return {role: str(column) for role, column in given.items() if column is not None}
