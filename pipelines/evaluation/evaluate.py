"""Scoring the stored topics of domains."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from kb.database import KnowledgeBase
from kb.domains import find_domain, stored_domains
from kb.models import load_corpus, load_topics
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.learners.inference import infer_reviews
from lifelong.metrics import agreement
from lifelong.metrics.splits import HELD_OUT, unseen
from lifelong.topics import Topics
from pipelines import readers
from pipelines.assign import tokenised_as
from pipelines.config import JobOptions
from pipelines.tasks.outcomes import OnProgress, unwatched
from pipelines.tasks.workers import open_workers

if TYPE_CHECKING:
    from lifelong.metrics.quality import HeldOut

log = logging.getLogger("lifelong")

MAX_LABELS = 1000


@dataclass(frozen=True)
class Evaluation:
    domain: str
    model: str
    topics: int
    umass: float
    npmi: float
    diversity: float
    perplexity: float | None = None
    gain: float | None = None
    held_out_npmi: float | None = None
    held_out_reviews: int = 0
    held_out_from: str | None = None
    """Either "file", for the stored topics on its unseen reviews, or "split", for a refit."""
    labelled: int = 0
    """The file's rows that have a label."""
    nmi: float | None = None
    purity: float | None = None
    svm_accuracy: float | None = None


def evaluate(
    kb: KnowledgeBase,
    *domains: str,
    file: str | os.PathLike[str] | None = None,
    label_column: str | None = None,
    jobs: int | None = None,
    device: str = "auto",
    progress: OnProgress = unwatched,
    **options: Any,
) -> list[Evaluation]:
    """Score the named domains, or all. Nothing is stored.

    Held-out figures come from the reviews of `file` that no domain holds. Where there are none, the
    domain is learned again with its own settings on four fifths of its reviews, and scored on the
    rest. `label_column` names the file's labels; `options` say how to read the file.
    """
    from lifelong.metrics.quality import on_own_text, on_unseen_text
    from pipelines.evaluation.refit import Split

    if label_column is not None and file is None:
        raise LifelongError("labels are not stored, so a label column needs the file that has it")
    export, labels = None, None
    if file is not None:
        reading = replace(readers.ReadOptions(**options), domain_column=None)
        export, labels = _read(os.fspath(file), label_column, reading)
    scores = {}
    with kb.read() as connection:
        stored = stored_domains(connection)
        for name in chosen_domains(kb, (find_domain(connection, n).name for n in domains), stored):
            domain = stored[name]
            topics = load_topics(connection, domain.id)
            words = on_own_text(topics, load_corpus(connection, domain.id))
            score = Evaluation(name, domain.settings["model"], len(topics), **vars(words))
            if export:
                corpus = tokenised_as(domain, export)
                seen = (load_corpus(connection, each.id) for each in stored.values())
                score = _with(score, on_unseen_text(topics, unseen(corpus, seen)), "file")
                if labels:
                    score = _with_labels(score, topics, corpus, labels)
            scores[name] = score
        pending = [name for name, score in scores.items() if not score.held_out_from]
        if not pending:
            return list(scores.values())
        changes = {"device": device}
        split = Split.of(connection, HELD_OUT, pending, [changes])
    if export:
        log.info("%s: too few of its reviews are new to the knowledge base; using a split", file)
    settings = split.learnable(pending, changes)
    with open_workers(JobOptions(jobs=jobs)) as workers:
        names = [name for name in pending if name in settings]
        last = {r.domain: r.topics for r in split.refit(names, settings, 1, workers, progress)}
    for name, topics in last.items():
        held_out = on_unseen_text(topics, split.parts[name].held_out)
        scores[name] = _with(scores[name], held_out, "split")
    return list(scores.values())


def chosen_domains(kb: KnowledgeBase, named: Iterable[str], stored: Iterable[str]) -> list[str]:
    """The named domains or, if none is, all."""
    if names := sorted(set(named) or stored):
        return names
    raise LifelongError(f"{kb.name} has no domain to score; ingest a file first")


def _read(
    source: str, label_column: str | None, options: readers.ReadOptions
) -> tuple[readers.Export, list[str] | None]:
    if source == "-" and label_column is not None:
        raise LifelongError("labels cannot be read from standard input; name a file")
    export = readers.read_source(source, options)[0]
    for line in export.notes:
        log.info("%s", line)
    if label_column is None:
        return export, None
    labels = [label.strip() for label in readers.read_column(source, label_column, options)]
    if not 2 <= (kinds := len(set(labels) - {""})) <= MAX_LABELS:
        raise LifelongError(
            f"{source}: column {label_column!r} has {kinds:,} different labels; "
            f"scoring needs 2 to {MAX_LABELS:,}"
        )
    return export, labels


def _with(score: Evaluation, held_out: "HeldOut", source: str) -> Evaluation:
    if not held_out.held_out_reviews:
        return score
    return replace(score, **vars(held_out), held_out_from=source)


def _with_labels(
    score: Evaluation, topics: Topics, corpus: Corpus, labels: Sequence[str]
) -> Evaluation:
    rows = [row for row, label in enumerate(labels) if label]
    weights = infer_reviews(topics, corpus, len(labels))[rows]
    clusters, labels = agreement.leading_topics(weights), [labels[row] for row in rows]
    if not (has_svm := find_spec("sklearn")):
        log.info("SVM accuracy needs an extra: pip install '.[sklearn]'")
    return replace(
        score,
        labelled=len(rows),
        nmi=agreement.nmi(clusters, labels),
        purity=agreement.purity(clusters, labels),
        svm_accuracy=agreement.svm_accuracy(weights, labels) if has_svm else None,
    )
