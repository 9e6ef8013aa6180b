"""Giving a corpus the sentence embeddings that its learner reads. Each text is encoded once."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from kb.domains import StoredDomain
from kb.embeddings import add_embeddings, digest, load_embeddings
from kb.models import load_corpus
from kb.reviews import review_texts
from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.learners.neural.extra import require_extra
from lifelong.learners.task import Progress
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import sentences
from pipelines.config import from_data

if TYPE_CHECKING:
    from sqlalchemy import Connection


@dataclass(eq=False)
class Sentences:
    """The wording behind each document of a corpus."""

    settings: Settings
    texts: list[str]
    known: dict[bytes, Floats] = field(default_factory=dict)
    fresh: dict[bytes, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, reviews: Iterable[str], text_settings: TextSettings, settings: Settings) -> Self:
        require_extra(f"the model {settings.model}")
        if text_settings.unit == "review":
            return cls(settings, list(reviews))
        return cls(settings, [part for text in reviews for part in sentences(text, text_settings)])

    def recall(self, connection: "Connection", domain_id: int) -> None:
        self.known = load_embeddings(connection, domain_id, _edition(self.settings.sentence_model))

    def embedded(self, corpus: Corpus, progress: Progress = lambda share: None) -> Corpus:
        """The corpus with its embeddings. The sentence model is loaded only for new text."""
        if len(self.texts) != len(corpus):
            raise LifelongError("its sentences were split by another version; forget it and ingest")
        digests, rows = [digest(text) for text in self.texts], self.known | self.fresh
        pairs = zip(digests, self.texts, strict=True)
        if missing := {key: text for key, text in pairs if key not in rows}:
            from lifelong.learners.neural.sentences import embed

            model, device = self.settings.sentence_model, self.settings.device
            encoded = embed(list(missing.values()), model, device, progress)
            self.fresh.update(zip(missing, encoded, strict=True))
            rows |= self.fresh
        return replace(corpus, embeddings=np.stack([rows[key] for key in digests]))

    def store(self, connection: "Connection", domain_id: int) -> None:
        add_embeddings(connection, domain_id, _edition(self.settings.sentence_model), self.fresh)


def with_embeddings(
    corpus: Corpus, reviews: Iterable[str], text_settings: TextSettings, settings: Settings
) -> Corpus:
    """The corpus of these reviews, as a learner with these settings needs it."""
    if not (settings.reads_sentences and len(corpus)):
        return corpus
    return Sentences.of(reviews, text_settings, settings).embedded(corpus)


def load_corpus_for(connection: "Connection", domain: StoredDomain, settings: Settings) -> Corpus:
    """A stored domain's unpruned corpus, as a learner with these settings needs it."""
    corpus = load_corpus(connection, domain.id)
    if not settings.reads_sentences:
        return corpus
    reviews = (text for _, text in review_texts(connection, domain.id))
    wording = Sentences.of(reviews, from_data(TextSettings, domain.text_settings), settings)
    wording.recall(connection, domain.id)
    return wording.embedded(corpus)


def _edition(model: str) -> str:
    """A folder may be given other weights, so the sizes and dates of its files count too."""
    if not Path(model).is_dir():
        return model
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    facts = repr([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    return f"{model} {blake2b(facts.encode(), digest_size=8).hexdigest()}"
