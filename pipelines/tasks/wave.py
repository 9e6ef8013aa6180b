"""Learning one wave of domains from one snapshot. Nothing here writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from lifelong.learners.learn import draft, learn
from lifelong.learners.priors import choose_priors, uses_vectors

from kb.domains import StoredDomain, signatures, stored_domains
from kb.learned import curated_links
from kb.models import load_corpus, load_topics, topic_ids
from kb.vectors import NewVectors, load_vectors, vector_set
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.knowledge.nearness import distances
from lifelong.knowledge.records import Knowledge, PriorDomain, WordVectors
from lifelong.learners.task import Result, Task
from lifelong.topics import Topics
from pipelines import vectors as word_vectors
from pipelines.tasks.outcomes import OnProgress
from pipelines.tasks.pending import Pending
from pipelines.tasks.workers import Call, Workers

if TYPE_CHECKING:
    from sqlalchemy import Connection


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a domain has to teach."""

    corpus: Corpus
    topics: Topics
    reviews: int
    topic_ids: Sequence[int] | None
    """None for the draft of a domain that is new in this wave."""


@dataclass(frozen=True, eq=False)
class Finished:
    pending: Pending
    task: Task
    result: Result
    seconds: float


@dataclass
class Wave:
    finished: list[Finished] = field(default_factory=list)
    lessons: dict[str, Lesson] = field(default_factory=dict)
    vectors: NewVectors | None = None
    refused: dict[str, LifelongError] = field(default_factory=dict)


def learn_wave(
    connection: "Connection", members: Sequence[Pending], workers: Workers, progress: OnProgress
) -> Wave:
    """Learn each member from its nearest domains, stored or in this wave.

    If a member is refused, the wave is returned with `refused` set, to be learned without it.
    """
    stored = stored_domains(connection)
    new = {member.name: member for member in members if member.name not in stored}
    candidates = signatures(connection) | {name: member.signature for name, member in new.items()}
    priors = {member.name: _nearest(member, candidates) for member in members}
    teachers = {name for chosen in priors.values() for name in chosen}

    wave = Wave()
    for name in sorted(teachers - new.keys()):
        wave.lessons[name] = _stored_lesson(connection, stored[name])
    drafted = [member for name, member in new.items() if name in teachers]
    calls: list[Call[Any]] = [
        Call(draft, (member.corpus, member.intake.settings), len(member.corpus.words))
        for member in drafted
    ]
    training = _vector_training(connection, stored, members)
    step = "Training word vectors" if training else "Drafting topics"
    done = workers([*calls, *training], partial(progress, step))
    if training:
        wave.vectors = _sound(done.pop().value)
    for member, topics in zip(drafted, (each.value for each in done), strict=True):
        if isinstance(topics, LifelongError):
            wave.refused[member.name] = topics
        else:
            reviews = len(member.intake.added)
            wave.lessons[member.name] = Lesson(member.corpus, topics, reviews, None)
    if wave.refused:
        return wave

    vectors = wave.vectors.vectors if wave.vectors else _stored_vectors(connection, members)
    tasks = [_task(connection, m, priors[m.name], wave.lessons, vectors) for m in members]
    calls = [Call(learn, (task,), len(task.corpus.words), reports=True) for task in tasks]
    done = workers(calls, partial(progress, "Learning topics"))
    for member, task, each in zip(members, tasks, done, strict=True):
        if isinstance(each.value, LifelongError):
            wave.refused[member.name] = each.value
        else:
            wave.finished.append(Finished(member, task, each.value, each.seconds))
    return wave


def _nearest(member: Pending, candidates: Mapping[str, bytes]) -> dict[str, float]:
    far = distances(member.signature, candidates)
    del far[member.name]
    return {name: far[name] for name in choose_priors(member.intake.settings, far)}


def _stored_lesson(connection: "Connection", domain: StoredDomain) -> Lesson:
    topics = load_topics(connection, domain.id)
    corpus = load_corpus(connection, domain.id).onto(topics.vocabulary)
    return Lesson(corpus, topics, domain.reviews, topic_ids(connection, domain.id))


def _vector_training(
    connection: "Connection", stored: Mapping[str, StoredDomain], members: Sequence[Pending]
) -> list[Call[NewVectors]]:
    """The call that trains vectors, if they are wanted and due with this wave's text added."""
    tokens = {name: domain.tokens for name, domain in stored.items()}
    tokens |= {member.name: len(member.whole.words) for member in members}
    wanted = any(uses_vectors(member.intake.settings) for member in members)
    if not (wanted and word_vectors.due(vector_set(connection), tokens)):
        return []
    word_vectors.load_trainer()
    fresh = {member.name: member.corpus for member in members}
    corpora, total = word_vectors.training_text(connection, stored, fresh), sum(tokens.values())
    return [Call(word_vectors.trained, (corpora, total), total)]


def _sound(value: NewVectors | LifelongError) -> NewVectors:
    if isinstance(value, LifelongError):
        raise value
    return value


def _stored_vectors(connection: "Connection", members: Sequence[Pending]) -> WordVectors | None:
    wanting = [member for member in members if uses_vectors(member.intake.settings)]
    return load_vectors(connection, sorted({w for m in wanting for w in m.corpus.vocabulary}))


def _task(
    connection: "Connection",
    member: Pending,
    chosen: Mapping[str, float],
    lessons: Mapping[str, Lesson],
    vectors: WordVectors | None,
) -> Task:
    stored, settings = member.intake.stored, member.intake.settings
    priors = tuple(
        PriorDomain(name, distance, lessons[name].corpus, lessons[name].topics)
        for name, distance in chosen.items()
    )
    own = _own_vectors(vectors, member.corpus) if vectors and uses_vectors(settings) else None
    knowledge = Knowledge(priors, own, curated_links(connection, stored.id if stored else None))
    previous = load_topics(connection, stored.id) if stored else None
    return Task(member.corpus, settings, knowledge, previous, member.known_documents)


def _own_vectors(vectors: WordVectors, corpus: Corpus) -> WordVectors:
    rows = {word: row for row, word in enumerate(vectors.words)}
    words = tuple(word for word in corpus.vocabulary if word in rows)
    return WordVectors(words, vectors.matrix[[rows[word] for word in words]])
