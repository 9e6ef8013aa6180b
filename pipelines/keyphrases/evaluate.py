"""Scoring a keyphrase model, or a file of predictions, against known tags."""

from itertools import compress
from typing import Any

from kb.database import KnowledgeBase
from lifelong.errors import LifelongError
from lifelong.keyphrases.measures import Evaluation, evaluate
from lifelong.learners.neural.extra import require_extra
from pipelines.config import Config
from pipelines.keyphrases.predict import load_tagger
from pipelines.keyphrases.sources import (
    File,
    Source,
    read_phrase_lines,
    read_tagged,
    reading,
    source_name,
)


def evaluate_keyphrases(
    kb: KnowledgeBase,
    source: Source,
    *,
    tags_column: str | None = None,
    targets: File | None = None,
    name: str | None = None,
    predictions: File | None = None,
    device: str = "auto",
    config: Config | None = None,
    **options: Any,
) -> Evaluation:
    """Score a stored model on the records of a source that have tags.

    With `predictions`, a file with a line of ranked, `;`-separated phrases for each record, those
    are scored instead. `options` say how to read the source.
    """
    require_extra("keyphrases")
    how = reading(config, options)
    texts, tags = read_tagged(source, tags_column, targets, how)
    if not any(tags):
        raise LifelongError(f"{source_name(targets or source)}: has no tags")
    if predictions is not None:
        return evaluate(texts, tags, read_phrase_lines(predictions, len(texts), how.encoding))
    texts, tags = list(compress(texts, tags)), list(compress(tags, tags))
    rankings = load_tagger(kb, name, device)[1].rank(texts)
    return evaluate(texts, tags, [[best.phrase for best in ranking] for ranking in rankings])
