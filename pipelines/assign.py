"""Tagging unseen reviews with a domain's topics."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from kb.database import KnowledgeBase
from kb.domains import StoredDomain, find_domain
from kb.models import load_topics, topic_ids
from kb.queries.topics import read_topics
from lifelong.corpus import Corpus
from lifelong.learners.inference import infer_reviews
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled, tokenise
from pipelines import readers
from pipelines.config import Config, from_data
from pipelines.embeddings import with_embeddings

log = logging.getLogger("lifelong")


@dataclass(frozen=True)
class Assignment:
    row: int
    """The record's position in its source, from 0."""
    topic: int | None
    """The id of its heaviest topic; None where the domain knows none of its words."""
    weight: float | None
    """That topic's share of the review."""
    label: str | None
    id: str | None
    """The id that the source gave the review."""
    text: str


def assign(
    kb: KnowledgeBase,
    domain: str,
    source: str | os.PathLike[str] | Iterable[str] | Any,
    *,
    config: Config | None = None,
    **options: Any,
) -> list[Assignment]:
    """One assignment for each record of a path, a list of texts or a DataFrame, in order.

    Nothing is stored, and a review's answer does not depend on the others. `options` say how to
    read the source, such as `text_column="body"`.
    """
    with kb.read() as connection:
        stored = find_domain(connection, domain)
        topics, ids = load_topics(connection, stored.id), topic_ids(connection, stored.id)
        labels = {topic.id: topic.label for topic in read_topics(connection, stored.id)}
    reading = (config or Config()).overridden(options).chosen(readers.ReadOptions, stored.name)
    export = readers.read_any(source, replace(reading, domain_column=None))[0]
    for line in export.notes:
        log.info("%s", line)
    if not export.reviews:
        return []
    weights = infer_reviews(topics, tokenised_as(stored, export), len(export.reviews))
    best = zip(weights.argmax(axis=1).tolist(), weights.max(axis=1).tolist(), strict=True)
    return [
        Assignment(review.row, ids[row], round(weight, 6), labels[ids[row]], review.id, review.text)
        if weight
        else Assignment(review.row, None, None, None, review.id, review.text)
        for review, (row, weight) in zip(export.reviews, best, strict=True)
    ]


def tokenised_as(domain: StoredDomain, export: readers.Export) -> Corpus:
    """Every record of an export, under the text settings that a domain was learned with."""
    texts = export.reviews.texts
    settings = replace(TextSettings(**domain.text_settings), tokenised=export.tokenised)
    settings = settled(settings, texts)
    learning = from_data(Settings, domain.settings)
    return with_embeddings(tokenise(texts, settings), texts, settings, learning)
