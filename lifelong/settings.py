"""What a user can choose about learning. Imports nothing heavy, so that help stays quick."""

from dataclasses import dataclass
from typing import Literal

from lifelong.errors import LifelongError

MODELS = ("lifelong", "lda", "ltm", "hd-ltm", "hw-ltm", "amc")
MIN_TOPICS, USUAL_TOPICS, MAX_TOPICS = 2, 15, 1000


@dataclass(frozen=True)
class Settings:
    """How to learn one domain."""

    model: str = "lifelong"
    topics: int | Literal["auto"] | None = None
    """None gives 15, or fewer for little text; "auto" chooses on held-out documents."""
    sweeps: int | None = None
    """Exactly this many Gibbs sweeps; None leaves it to the model."""
    seed: int = 0
    transfer: bool = True
    """Whether to use anything from other domains, their word vectors included."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise LifelongError(f"no model is named {self.model!r}; choose {', '.join(MODELS)}")
        if self.topics not in (None, "auto", *range(MIN_TOPICS, MAX_TOPICS + 1)):
            raise LifelongError(f"topics must be auto or from {MIN_TOPICS} to {MAX_TOPICS}")
        if self.sweeps is not None and self.sweeps < 1:
            raise LifelongError("sweeps must be at least 1")
        if self.seed < 0:
            raise LifelongError("the seed must not be negative")
