"""A domain that is tokenised and ready to be learned."""

from dataclasses import dataclass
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
from pipelines.tasks.intake import Intake

if TYPE_CHECKING:
    from sqlalchemy import Connection


@dataclass(frozen=True, eq=False)
class Pending:
    intake: Intake
    text_settings: TextSettings
    """With the language settled."""
    whole: Corpus
    corpus: Corpus
    """`whole` without its rare words."""
    signature: bytes
    known_documents: int | None
    """How many of the first documents the stored topics have seen, if they are to continue."""
    rewritten: dict[int, str]
    """Position -> new text, for stored reviews that have been followed up."""
    sentences: Sentences | None
    """For a learner that reads their embeddings."""

    @property
    def name(self) -> str:
        return self.intake.name

    @property
    def known_reviews(self) -> int:
        return self.intake.stored.reviews if self.intake.stored else 0


def prepare(connection: "Connection", intake: Intake) -> Pending:
    """Tokenise only the new text, unless the old has changed. Refuses too little text."""
    if intake.settings.model in NEURAL_MODELS:
        require_extra(f"the model {intake.settings.model}")
    stored, settings = intake.stored, intake.text_settings
    texts = [review.text for review in intake.added.values()]
    rewritten = {}
    if stored and intake.same_text_settings and not intake.follow_ups:
        whole = load_corpus(connection, stored.id)
        if texts:
            whole = whole.extended(tokenise(texts, settings), stored.reviews)
    else:
        old, longer = intake.stored_texts(connection), intake.follow_ups
        rewritten = {at: longer[key] for at, key in enumerate(old) if key in longer}
        texts = [*(old | longer).values(), *texts]
        settings = settled(settings, texts)
        whole = tokenise(texts, settings)
    corpus = whole.pruned(settings.min_count)
    topic_count(corpus, intake.settings)
    known = None
    if stored and intake.same_settings:
        known = int(corpus.reviews.searchsorted(stored.reviews))
    wording = _sentences(connection, intake, settings) if intake.settings.reads_sentences else None
    return Pending(intake, settings, whole, corpus, signature(corpus), known, rewritten, wording)


def _sentences(connection: "Connection", intake: Intake, text_settings: TextSettings) -> Sentences:
    old = intake.stored_texts(connection) | intake.follow_ups
    reviews = [*old.values(), *(review.text for review in intake.added.values())]
    sentences = Sentences.of(reviews, text_settings, intake.settings)
    if intake.stored:
        sentences.recall(connection, intake.stored.id)
    return sentences
