"""What a user can choose about tokenising. Imports nothing heavy, so that help stays quick."""

from dataclasses import dataclass

from lifelong.errors import LifelongError

LANGUAGES = ("zh", "en", "ja")
UNITS = ("sentence", "review")
MIN_COUNT = 3


@dataclass(frozen=True)
class TextSettings:
    """How one domain's text becomes documents. `TextSettings(**asdict(s))` survives JSON."""

    language: str | None = None
    """None leaves it to be detected."""
    unit: str = "sentence"
    stop_words: tuple[str, ...] = ()
    """Dropped as well as the language's own."""
    keep_words: tuple[str, ...] = ()
    """Kept although the language's stop list has them."""
    dictionary: tuple[str, ...] = ()
    """Words and phrases that are never split."""
    tokenised: bool = False
    """Whether each text is one document of space-separated words, to be taken as it is."""

    def __post_init__(self) -> None:
        if self.language not in (None, *LANGUAGES):
            raise LifelongError(f"the language must be one of {', '.join(LANGUAGES)}")
        if self.unit not in UNITS:
            raise LifelongError(f"the unit must be {' or '.join(UNITS)}")
        for name in ("stop_words", "keep_words", "dictionary"):
            words = getattr(self, name)
            if isinstance(words, str) or not all(isinstance(word, str) for word in words):
                raise LifelongError(f"{name} must be a list of words")
            # Sorted, so that the same words in another order are the same settings.
            object.__setattr__(self, name, tuple(sorted({w.strip() for w in words} - {""})))

    @property
    def min_count(self) -> int:
        """Words seen fewer times than this in the domain are dropped."""
        return 1 if self.tokenised else MIN_COUNT
