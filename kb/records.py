"""What a run changed in its domain."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Change:
    kind: Literal["new domain", "new topic", "retired topic", "share", "rating"]
    topic_id: int | None = None
    before: float | None = None
    after: float | None = None
    reviews: int | None = None
    """How many reviews `after` rests on."""
