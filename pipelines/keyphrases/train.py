"""Training a keyphrase model, with a checkpoint in the knowledge base after every epoch."""

import logging
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any

from kb import keyphrases
from kb.database import KnowledgeBase
from kb.vectors import load_vectors
from lifelong.errors import LifelongError
from lifelong.keyphrases.settings import DEFAULT_NAME, KeyphraseSettings
from lifelong.learners.neural.extra import require_extra
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled
from pipelines.config import Config
from pipelines.keyphrases.sources import File, Source, read_tagged, reading, source_name

if TYPE_CHECKING:
    from lifelong.keyphrases.training import Training

log = logging.getLogger("lifelong")


@dataclass(frozen=True)
class TrainedModel:
    name: str
    rows: int
    """The records read."""
    posts: int
    """The distinct ones that have a text and a tag."""
    tuning: int
    """How many of those the generator did not see."""
    phrases: int
    """Distinct tags."""
    language: str
    epochs: int
    resumed: int
    """The epochs that an interrupted training had already done."""


def train_keyphrases(
    kb: KnowledgeBase,
    source: Source,
    *,
    tags_column: str | None = None,
    targets: File | None = None,
    name: str = DEFAULT_NAME,
    language: str | None = None,
    vectors: bool = True,
    device: str = "auto",
    config: Config | None = None,
    **options: Any,
) -> TrainedModel:
    """Learn to tag texts as a file or a DataFrame does, and store the model under a name.

    The tags are in `tags_column`, or in the file `targets`. An interrupted training goes on when
    it is called for again. `options` are fields of `KeyphraseSettings` and of `ReadOptions`.
    """
    require_extra("keyphrases")
    name = keyphrases.model_name(name)
    chosen = {f.name: options.pop(f.name) for f in fields(KeyphraseSettings) if f.name in options}
    settings, text_settings = KeyphraseSettings(**chosen), TextSettings(language)
    texts, tags = read_tagged(source, tags_column, targets, reading(config, options))

    from lifelong.keyphrases.lesson import Lesson
    from lifelong.keyphrases.packing import pack
    from lifelong.keyphrases.tagger import Tagger
    from lifelong.keyphrases.training import Training
    from lifelong.learners.neural.runtime import choose_device, steady_arithmetic

    language = settled(text_settings, texts).language or ""
    try:
        lesson = Lesson.of(texts, tags, language, settings)
    except LifelongError as error:
        raise LifelongError(f"{source_name(source)}: {error}") from None
    posts = len(lesson.posts) + len(lesson.tuning)
    with steady_arithmetic():
        training = Training(lesson, choose_device(device))
        fingerprint = lesson.fingerprint(vectors)
        _start(kb, training, name, fingerprint, vectors)
        resumed = len(training.epochs)
        for epoch in training.run():
            with kb.write() as connection:
                keyphrases.store_checkpoint(connection, name, fingerprint, training.checkpoint())
            log.info("Epoch %d: tuning loss %.3f, MAP %.1f", len(training.epochs), *epoch)
        description, weights = pack(Tagger.of(lesson, training.network))
    with kb.write() as connection:
        keyphrases.store_model(connection, name, posts, description, weights)
    counts = (len(texts), posts, len(lesson.tuning), len(lesson.spellings))
    return TrainedModel(name, *counts, language, len(training.epochs), resumed)


def _start(
    kb: KnowledgeBase, training: "Training", name: str, fingerprint: str, vectors: bool
) -> None:
    with kb.write(create=True):
        pass  # a base that cannot be written to should say so before the first epoch
    with kb.read() as connection:
        if checkpoint := keyphrases.load_checkpoint(connection, name, fingerprint):
            training.resume(checkpoint)
            log.info("Resuming %s after epoch %d", name, len(training.epochs))
        elif found := training.start(partial(load_vectors, connection) if vectors else None):
            log.info("Starting from the stored vectors of %s words", f"{found:,}")
