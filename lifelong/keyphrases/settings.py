"""What a user can choose about a keyphrase model. Imports nothing heavy."""

from dataclasses import dataclass

from lifelong.errors import LifelongError
from lifelong.settings import MAX_TOPICS, MIN_TOPICS

FORMAT = 1
"""Of stored models and checkpoints."""
DEFAULT_NAME = "default"
MAX_SIZE, MAX_LAYERS = 1024, 4


@dataclass(frozen=True)
class KeyphraseSettings:
    topics: int = 50
    """With 0, there is no topic model."""
    copy: bool = True
    """Whether the decoder may take words from the post."""
    retrieval: bool = True
    """Whether the tags of similar posts are ranked along with the generated phrases."""
    size: int = 96
    """The width of an embedding and of each direction of the encoder. The decoder's is double."""
    layers: int = 1
    """The depth of the encoder."""
    epochs: int = 20
    """At most. Training ends sooner once the tuning posts stop gaining from it."""
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "topics": (MIN_TOPICS if self.topics else 0, MAX_TOPICS),
            "size": (4, MAX_SIZE),
            "layers": (1, MAX_LAYERS),
            "epochs": (1, 1000),
            "seed": (0, 2**63 - 1),
        }
        for name, (least, most) in limits.items():
            if not least <= getattr(self, name) <= most:
                raise LifelongError(f"{name} must be from {least} to {most:,}")
