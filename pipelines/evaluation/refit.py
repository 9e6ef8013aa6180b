"""Learning stored domains again in memory, with some of their reviews held out.

Stored topics and trained vectors have seen every review, so neither is used: the prior domains are
split and learned again too.
"""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from kb.domains import stored_domains
from kb.learned import curated_links
from kb.models import load_corpus, topic_ids
from kb.vectors import load_vectors, vector_set
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.records import Knowledge, Link, PriorDomain, WordVectors
from lifelong.knowledge.vectors import train_vectors
from lifelong.learners.learn import draft, learn
from lifelong.learners.priors import choose_priors, uses_vectors
from lifelong.learners.sizing import topic_count
from lifelong.learners.task import Task
from lifelong.metrics.splits import split
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.topics import Topics
from pipelines.config import from_data
from pipelines.embeddings import load_corpus_for
from pipelines.tasks.outcomes import OnProgress
from pipelines.tasks.workers import Call, Workers
from pipelines.vectors import due

if TYPE_CHECKING:
    from sqlalchemy import Connection

log = logging.getLogger("lifelong")

_MOST_ROUNDS = {"lda": 0, "amc": 1}
"""LDA learns nothing from other domains, and AMC's paper has no second round."""
_WARM_UP_SWEEPS = 5


@dataclass(frozen=True, eq=False)
class Part:
    training: Corpus
    """Pruned on its own counts."""
    held_out: Corpus
    settings: Settings
    """As stored, with the number of topics that they came to."""
    curated: tuple[Link, ...]


@dataclass(frozen=True, eq=False)
class Refitted:
    domain: str
    round: int
    topics: Topics
    seconds: float
    """Round 1 starts afresh, as `ingest` does, and later rounds add to its time."""


@dataclass(frozen=True, eq=False)
class Split:
    parts: Mapping[str, Part]
    imported_vectors: WordVectors | None

    @classmethod
    def of(
        cls,
        connection: "Connection",
        held_out: float,
        names: Collection[str],
        trials: Sequence[Mapping[str, Any]],
    ) -> Self:
        """Split every domain. Those in `names` are to be learned under each trial's changes."""
        parts = {}
        for name, domain in stored_domains(connection).items():
            topics = len(topic_ids(connection, domain.id))
            settings = from_data(Settings, {**domain.settings, "topics": topics})
            if name in names:
                tried = (replace(settings, **changes) for changes in trials)
                reader = max(tried, key=lambda each: each.reads_sentences)
                corpus = load_corpus_for(connection, domain, reader)
            else:
                corpus = load_corpus(connection, domain.id)
            training, rest = split(corpus, held_out)
            training = training.pruned(from_data(TextSettings, domain.text_settings).min_count)
            parts[name] = Part(training, rest, settings, curated_links(connection, domain.id))
        about = vector_set(connection)
        return cls(parts, load_vectors(connection) if about and about.imported_from else None)

    @cached_property
    def vectors(self) -> WordVectors | None:
        corpora = {name: part.training for name, part in self.parts.items()}
        if self.imported_vectors or not due(None, {n: len(c.words) for n, c in corpora.items()}):
            return self.imported_vectors
        return train_vectors(list(corpora.values()))

    def learnable(self, names: Collection[str], changes: Mapping[str, Any]) -> dict[str, Settings]:
        """The settings of each domain that has text enough. Notes any of `names` that has not."""
        found = {}
        for name, part in self.parts.items():
            settings = replace(part.settings, **changes)
            try:
                topic_count(part.training, settings)
                found[name] = settings
            except LifelongError as error:
                if name in names:
                    log.info("%s cannot be learned from its split: %s", name, error)
        return found

    def refit(
        self,
        names: Collection[str],
        settings: Mapping[str, Settings],
        rounds: int,
        workers: Workers,
        progress: OnProgress,
    ) -> Iterator[Refitted]:
        """Round 0 has no transfer. In each later one, the named domains learn from the one before.

        The other domains in `settings` are drafted once, if any is chosen as a prior.
        """
        signatures = {name: signature(self.parts[name].training) for name in settings}
        priors = {
            name: choose_priors(settings[name], distances(signatures[name], signatures), name)
            for name in names
        }
        others = sorted({prior for chosen in priors.values() for prior in chosen} - set(names))
        corpora = {name: part.training for name, part in self.parts.items()}
        drafting = [Call(draft, (corpora[n], settings[n]), len(corpora[n].words)) for n in others]
        drafts = workers(drafting, partial(progress, "Drafting topics"))
        topics: dict[str, Topics] = {n: d.sound() for n, d in zip(others, drafts, strict=True)}

        def task(name: str, number: int) -> Task:
            corpus, curated = corpora[name], self.parts[name].curated
            if number == 0:
                alone = replace(settings[name], transfer=False)
                return Task(corpus, alone, Knowledge(curated=curated))
            chosen = (PriorDomain(n, far, corpora[n], topics[n]) for n, far in priors[name].items())
            vectors = self.vectors if uses_vectors(settings[name]) else None
            knowledge = Knowledge(tuple(chosen), vectors and vectors.within(corpus), curated)
            if number == 1:
                return Task(corpus, settings[name], knowledge)
            return Task(corpus, settings[name], knowledge, topics[name], len(corpus))

        seconds = dict.fromkeys(names, 0.0)
        for number in range(rounds + 1):
            tasks = {n: task(n, number) for n in names if number <= _rounds(settings[n], rounds)}
            if number <= 1 and tasks:
                _warm_up(min(tasks.values(), key=lambda each: len(each.corpus.words)))
            calls = [Call(learn, (t,), len(t.corpus.words), long=True) for t in tasks.values()]
            results = workers(calls, partial(progress, f"Round {number}"))
            for name, done in zip(tasks, results, strict=True):
                topics[name] = done.sound().topics
                seconds[name] = done.seconds + (seconds[name] if number > 1 else 0)
                yield Refitted(name, number, topics[name], seconds[name])


def _rounds(settings: Settings, asked: int) -> int:
    return _MOST_ROUNDS.get(settings.model, asked) if settings.transfer else 0


def _warm_up(task: Task) -> None:
    """Load the learner's compiled code, so that no model's time includes it."""
    learn(replace(task, settings=replace(task.settings, sweeps=_WARM_UP_SWEEPS)))
