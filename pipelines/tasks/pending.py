"""A domain that is tokenised and ready to be learned."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kb.models import load_corpus
from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import signature
from lifelong.learners.neural.extra import require_extra
from lifelong.learners.sizing import topic_count
from lifelong.settings import NEURAL_MODELS
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled, tokenise
from pipelines.embeddings import Sentences
from pipelines.spool import Spool
from pipelines.tasks.intake import Intake
from pipelines.tasks.paging import paged

if TYPE_CHECKING:
    from sqlalchemy import Connection


@dataclass(frozen=True, eq=False)
class Unpruned:
    """A corpus with its rare words, set aside until it is stored."""

    vocabulary: tuple[str, ...]
    parts: Spool[Corpus]
    tokens: int


@dataclass(frozen=True, eq=False)
class Pending:
    intake: Intake
    text_settings: TextSettings
    """With the language settled."""
    unpruned: Unpruned
    corpus: Corpus
    signature: bytes
    known_documents: int | None
    """How many of the first documents the stored topics have seen, if they are to continue."""
    sentences: Sentences | None
    """For a learner that reads their embeddings."""

    @property
    def name(self) -> str:
        return self.intake.name


def prepare(connection: "Connection", intake: Intake, threads: int) -> Pending:
    """Tokenise only the new text, unless the old has changed. Refuses too little text."""
    if intake.settings.model in NEURAL_MODELS:
        require_extra(f"the model {intake.settings.model}")
    whole, settings = _tokenised(connection, intake, threads)
    vocabulary, ids = whole.common_words(settings.min_count)
    parts = Spool((replace(part, vocabulary=()) for part in whole.parts()), batch=1)
    unpruned = Unpruned(whole.vocabulary, parts, len(whole.words))
    del whole  # before its pruned copy is made
    corpus = paged(Corpus.joined(vocabulary, (part.renumbered((), ids) for part in parts)))
    topic_count(corpus, intake.settings)
    known = None
    if intake.same_settings:
        known = int(corpus.reviews.searchsorted(intake.known))
    wording = _sentences(connection, intake, settings) if intake.settings.reads_sentences else None
    return Pending(intake, settings, unpruned, corpus, signature(corpus), known, wording)


def _tokenised(
    connection: "Connection", intake: Intake, threads: int
) -> tuple[Corpus, TextSettings]:
    stored, settings, texts = intake.stored, intake.text_settings, intake.added.texts
    if stored and intake.same_text_settings and not intake.follow_ups:
        whole = load_corpus(connection, stored.id)
        if texts:
            whole = whole.extended(tokenise(texts, settings, threads), stored.reviews)
        return whole, settings
    texts = intake.all_texts(connection)
    settings = settled(settings, texts)
    return tokenise(texts, settings, threads), settings


def _sentences(connection: "Connection", intake: Intake, text_settings: TextSettings) -> Sentences:
    sentences = Sentences.of(intake.all_texts(connection), text_settings, intake.settings)
    if intake.stored:
        sentences.recall(connection, intake.stored.id)
    return sentences
