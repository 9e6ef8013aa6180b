"""What a job's sources bring to each domain, and whether that calls for learning."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kb import reviews as stored_reviews
from kb.domains import StoredDomain
from lifelong.errors import LifelongError
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from pipelines.config import Config, from_data
from pipelines.readers.records import Export, Review, Reviews
from pipelines.spool import Spool
from pipelines.tasks.outcomes import Outcome, Status

if TYPE_CHECKING:
    from sqlalchemy import Connection

log = logging.getLogger("lifelong")


@dataclass(eq=False)
class Intake:
    name: str
    stored: StoredDomain | None
    settings: Settings
    text_settings: TextSettings
    counts: Outcome
    added: Reviews = field(default_factory=Reviews)
    follow_ups: dict[int, str] = field(default_factory=dict)
    """Position -> longer text, for stored reviews whose buyers have since added to them."""
    sources: list[str] = field(default_factory=list)
    _keys: set[bytes] | None = None
    _longer: dict[bytes, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, stored: StoredDomain | None, config: Config) -> Self:
        """An intake with no reviews yet, under the settings that now hold for the domain."""
        settings = config.chosen(Settings, name, stored.settings if stored else None)
        text = config.chosen(TextSettings, name, stored.text_settings if stored else None)
        return cls(name, stored, settings, text, Outcome(name))

    @property
    def known(self) -> int:
        """How many reviews earlier runs stored."""
        return self.stored.reviews if self.stored else 0

    @property
    def total(self) -> int:
        return self.known + len(self.added)

    @property
    def same_text_settings(self) -> bool:
        stored = self.stored
        return bool(stored and self.text_settings == from_data(TextSettings, stored.text_settings))

    @property
    def same_settings(self) -> bool:
        same = self.stored and self.settings == from_data(Settings, self.stored.settings)
        return bool(same) and self.same_text_settings

    @property
    def status(self) -> Status:
        if self.stored is None:
            return "new" if self.added else "unchanged"
        if self.added or self.follow_ups:
            return "updated"
        return "unchanged" if self.same_settings else "relearned"

    def outcome(self, **fields: Any) -> Outcome:
        return replace(self.counts, **{"status": self.status, **fields})

    def recall(self, connection: "Connection", *, skip_forgotten: bool = False) -> set[bytes]:
        """The keys seen so far. The first call also takes in any reviews that were waiting."""
        if self._keys is None:
            if self.stored:
                self._keys = stored_reviews.review_keys(connection, self.stored.id)
            else:
                waiting = stored_reviews.waiting_reviews(connection, self.name)
                self.added = Reviews.of(Review(row=0, **row) for row in waiting)
                self._keys = set(self.added.keys)
            if skip_forgotten:
                self._keys |= stored_reviews.forgotten_keys(connection, self.name)
        return self._keys

    def take(self, connection: "Connection", source: str, export: Export) -> None:
        """Add the export's new reviews to those of the earlier ones."""
        from pipelines.readers import sift

        keys = self.recall(connection)
        if not (self.stored or self.sources):
            self.text_settings = replace(self.text_settings, tokenised=export.tokenised)
        if export.tokenised != self.text_settings.tokenised:
            raise LifelongError(f"{source}: {self.name} cannot mix tokenised and plain text")
        sifted = sift(export, keys)
        self.added.extend(sifted.added)
        keys.update(sifted.added.keys)
        for key, text in sifted.followed_up.items():
            self._longer[key] = max(self._longer.get(key, ""), text, key=len)
        self.sources.append(source)
        self.counts = replace(
            self.counts,
            rows=self.counts.rows + len(export.reviews),
            added=self.counts.added + len(sifted.added),
            duplicates=self.counts.duplicates + sifted.duplicates,
            empty=self.counts.empty + sifted.empty,
            columns={**self.counts.columns, **export.columns},
        )

    def close(self, connection: "Connection") -> None:
        """After the last export: give each follow-up to its review, and let go of the keys."""
        longer, self._longer, self._keys = self._longer, {}, None
        self.added = self.added.lengthened(longer)
        if self.stored and longer:
            stored = enumerate(stored_reviews.review_texts(connection, self.stored.id))
            self.follow_ups = {
                at: longer[key]
                for at, (key, text) in stored
                if len(longer.get(key, "")) > len(text)
            }

    def all_texts(self, connection: "Connection") -> Spool[str]:
        """The stored texts with their follow-ups, and then the new ones."""
        stored = stored_reviews.review_texts(connection, self.stored.id) if self.stored else ()
        texts = Spool(self.follow_ups.get(at, text) for at, (_, text) in enumerate(stored))
        texts.extend(self.added.texts)
        return texts


def take_source(
    connection: "Connection",
    source: str,
    read: Callable[[], Iterable[Export]],
    intake_for: Callable[[str], Intake],
) -> str | None:
    """Hand a source's exports to their domains. Returns the fault, which stops no other source."""
    try:
        for export in read():
            for line in export.notes:
                log.info("%s: %s", export.domain, line)
            intake_for(export.domain).take(connection, source, export)
    except LifelongError as error:
        return str(error) if Path(source).name in str(error) else f"{source}: {error}"
    except Exception as error:
        return f"{source}: cannot be read: {type(error).__name__}: {error}"
    return None
