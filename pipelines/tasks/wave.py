"""Learning one wave of domains from its snapshot. Nothing here touches the database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

from kb.vectors import NewVectors
from lifelong.corpus import Corpus
from lifelong.description import Description, describe
from lifelong.errors import LifelongError
from lifelong.knowledge.records import Knowledge, PriorDomain, WordVectors
from lifelong.learners.learn import draft, learn
from lifelong.learners.priors import uses_vectors
from lifelong.learners.task import Progress, Result, Task
from pipelines.tasks.outcomes import OnProgress
from pipelines.tasks.pending import Pending
from pipelines.tasks.snapshot import Prior, Seat, Snapshot
from pipelines.tasks.workers import Call, Workers
from pipelines.vectors import Training, trained


@dataclass(frozen=True, eq=False)
class Finished:
    pending: Pending
    task: Task
    result: Result
    description: Description
    seconds: float


@dataclass
class Wave:
    priors: dict[str, Prior]
    vectors: NewVectors | None = None
    finished: list[Finished] = field(default_factory=list)
    refused: dict[str, LifelongError] = field(default_factory=dict)
    """If there are any, the wave is not to be stored, but learned again without them."""


def learn_wave(snapshot: Snapshot, workers: Workers, progress: OnProgress) -> Wave:
    corpora, refused = _corpora(snapshot, progress)
    wave = Wave({}, refused=refused) if refused else _groundwork(snapshot, workers, progress)
    if wave.refused:
        return wave
    vectors = wave.vectors.vectors if wave.vectors else snapshot.vectors
    assert not isinstance(vectors, Training)
    tasks = [_task(seat, corpora[seat], wave.priors, vectors) for seat in snapshot.seats]
    calls = [Call(_learn_and_describe, (t,), len(t.corpus.words), long=True) for t in tasks]
    results = workers(calls, partial(progress, "Learning topics"))
    for seat, task, done in zip(snapshot.seats, tasks, results, strict=True):
        if isinstance(done.value, LifelongError):
            wave.refused[seat.pending.name] = done.value
        else:
            wave.finished.append(
                Finished(seat.pending, task, done.value[0], done.value[1], done.seconds)
            )
    return wave


def _learn_and_describe(
    task: Task, progress: Progress | None, threads: int
) -> tuple[Result, Description]:
    result = learn(task, progress, threads)
    return result, describe(result.topics, task.corpus)


def _corpora(
    snapshot: Snapshot, progress: OnProgress
) -> tuple[dict[Seat, Corpus], dict[str, LifelongError]]:
    """Each domain's corpus, with any sentence embeddings that it needs, and the refusals."""
    corpora, refused = {seat: seat.pending.corpus for seat in snapshot.seats}, {}

    def report(done: int, share: float) -> None:
        progress("Encoding sentences", (done + share) / len(corpora))

    for done, seat in enumerate(snapshot.seats):
        try:
            if sentences := seat.pending.sentences:
                corpora[seat] = sentences.embedded(corpora[seat], partial(report, done))
        except LifelongError as error:
            refused[seat.pending.name] = error
    return corpora, refused


def _groundwork(snapshot: Snapshot, workers: Workers, progress: OnProgress) -> Wave:
    """Draft the new domains that are another's prior and, beside them, train any vectors due."""
    wave = Wave(dict(snapshot.priors))
    wanted = {name for seat in snapshot.seats for name in seat.priors} - wave.priors.keys()
    drafted = [seat.pending for seat in snapshot.seats if seat.pending.name in wanted]
    calls: list[Call[Any]] = [
        Call(draft, (each.corpus, each.intake.settings), len(each.corpus.words)) for each in drafted
    ]
    if isinstance(snapshot.vectors, Training):
        import_module("gensim.models")  # two threads that import SciPy at once can see half of it
        calls.append(Call(trained, (snapshot.vectors,), snapshot.vectors.tokens))
        results = workers(calls, partial(progress, "Training word vectors"))
        wave.vectors = results.pop().sound()
    else:
        results = workers(calls, partial(progress, "Drafting topics"))
    for each, done in zip(drafted, results, strict=True):
        if isinstance(done.value, LifelongError):
            wave.refused[each.name] = done.value
        else:
            wave.priors[each.name] = Prior(each.corpus, done.value, len(each.intake.added), None)
    return wave


def _task(
    seat: Seat, corpus: Corpus, known: Mapping[str, Prior], vectors: WordVectors | None
) -> Task:
    settings = seat.pending.intake.settings
    priors = tuple(
        PriorDomain(name, distance, known[name].corpus, known[name].topics)
        for name, distance in seat.priors.items()
    )
    own = vectors.within(corpus) if vectors and uses_vectors(settings) else None
    knowledge = Knowledge(priors, own, seat.curated)
    return Task(corpus, settings, knowledge, seat.previous, seat.pending.known_documents)
