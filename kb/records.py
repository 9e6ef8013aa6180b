"""What a wave writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from lifelong.corpus import Corpus
    from lifelong.learners.task import Result
    from lifelong.text.settings import TextSettings


@dataclass(frozen=True, eq=False)
class Learned:
    """A domain whose run has just been stored."""

    domain_id: int
    name: str
    run_id: int
    corpus: "Corpus"
    """Pruned, as the learner saw it."""
    result: "Result"
    topic_ids: Sequence[int]
    """The lasting id of each row of the topics."""
    new_topic_ids: Sequence[int]
    text_settings: "TextSettings"
    known_reviews: int
    """The reviews before this position were stored by earlier runs."""


@dataclass(frozen=True)
class Change:
    kind: Literal["new domain", "new topic", "retired topic", "share", "rating"]
    topic_id: int | None = None
    before: float | None = None
    after: float | None = None
    reviews: int | None = None
    """How many reviews `after` rests on."""
