"""Writing a learned wave, inside the one transaction that makes it all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from kb import domains, journal, reviews
from kb.journal import Change
from kb.learned import store_links, store_matches, store_result
from kb.models import store_corpus
from kb.vectors import store_vectors
from lifelong.knowledge.nearness import distances, hellinger
from lifelong.knowledge.records import Link
from lifelong.settings import NEURAL_MODELS, Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import segmenter_versions
from lifelong.topics import Topics
from pipelines.describe import Learned, describe_wave, shifts
from pipelines.tasks.outcomes import Outcome, Status
from pipelines.tasks.pending import Pending
from pipelines.tasks.snapshot import Prior
from pipelines.tasks.wave import Finished, Wave

if TYPE_CHECKING:
    from sqlalchemy import Connection


def store_wave(connection: "Connection", job_id: int, wave: Wave) -> list[Outcome]:
    learned: dict[str, Learned] = {}
    for done in wave.finished:
        domain_id = _store_text(connection, done.pending)
        run_id = journal.add_run(connection, job_id, domain_id, _run(done))
        ids = store_result(connection, domain_id, run_id, done.result, done.description.shares)
        own = Learned(domain_id, run_id, done.pending.corpus, done.description, *ids)
        learned[done.pending.name] = own

    # Only now does every domain and topic that a member may refer to have its id.
    domain_ids = {name: each.id for name, each in domains.stored_domains(connection).items()}
    signatures = domains.signatures(connection)
    finals = {done.pending.name: done.result.topics for done in wave.finished}
    prior_topics = {
        name: prior.topic_ids or _final_ids(prior, finals[name], learned[name].topic_ids)
        for name, prior in wave.priors.items()
    }
    for done in wave.finished:
        own = learned[done.pending.name]
        far = distances(done.pending.signature, signatures)
        others = {domain_ids[name]: far[name] for name in far if name != done.pending.name}
        domains.store_distances(connection, own.domain_id, others)
        _store_lineage(connection, done, own, wave.priors, domain_ids, prior_topics)
    if wave.vectors:
        store_vectors(connection, wave.vectors)

    describe_wave(connection, list(learned.values()))
    for done in wave.finished:
        own = learned[done.pending.name]
        journal.add_changes(connection, own.run_id, _changes(connection, done.pending, own))
    return [
        done.pending.intake.outcome(
            status=_status(done.pending),
            priors=done.result.priors,
            trials=done.result.trials,
            run=learned[done.pending.name].run_id,
        )
        for done in wave.finished
    ]


def as_recorded(links: Iterable[Link]) -> list[list[Any]]:
    """Curated links as a run records them."""
    return [[link.kind, *link.words, link.accepted] for link in links]


def _status(pending: Pending) -> Status:
    status = pending.intake.status
    return "relearned" if status == "unchanged" else status


def _store_text(connection: "Connection", pending: Pending) -> int:
    intake = pending.intake
    domain_id = domains.store_domain(
        connection,
        intake.stored.id if intake.stored else None,
        pending.signature,
        name=pending.name,
        reviews=intake.total,
        documents=len(pending.corpus),
        tokens=pending.unpruned.tokens,
        settings=asdict(replace(intake.settings, device="auto")),  # the next machine may differ
        text_settings=asdict(pending.text_settings),
    )
    reviews.append_reviews(connection, domain_id, intake.known, intake.added)
    reviews.rewrite_reviews(connection, domain_id, intake.follow_ups)
    reviews.set_waiting(connection, pending.name, [])
    store_corpus(connection, domain_id, pending.unpruned.vocabulary, pending.unpruned.parts)
    if pending.sentences:
        pending.sentences.store(connection, domain_id)
    return domain_id


def _run(done: Finished) -> journal.NewRun:
    pending, added = done.pending, len(done.pending.intake.added)
    return journal.NewRun(
        _status(pending),
        done.seconds,
        pending.intake.total,
        added,
        len(done.result.topics),
        done.result.sweeps,
        asdict(done.task.settings),
        asdict(pending.text_settings),
        as_recorded(done.task.knowledge.curated),
        _versions(pending.text_settings, done.task.settings),
    )


@cache
def _versions(text_settings: TextSettings, settings: Settings) -> dict[str, str]:
    packages = ["lifelong", "numba", "numpy"]
    if settings.model in NEURAL_MODELS:
        packages.append("torch")
    if settings.reads_sentences:
        packages.append("sentence-transformers")
    return {package: version(package) for package in packages} | segmenter_versions(text_settings)


def _final_ids(draft: Prior, final: Topics, ids: Sequence[int]) -> list[int]:
    """A draft is not kept, so each of its topics is traced to the nearest that is."""
    nearest = hellinger(draft.topics.topic_word, final.topic_word).argmin(axis=1)
    return [ids[row] for row in nearest]


def _store_lineage(
    connection: "Connection",
    done: Finished,
    own: Learned,
    priors: Mapping[str, Prior],
    domain_ids: Mapping[str, int],
    prior_topics: Mapping[str, Sequence[int]],
) -> None:
    result = done.result
    offered = [
        journal.OfferedPrior(
            domain_ids[p.name], p.distance, priors[p.name].reviews, p.name in result.priors
        )
        for p in done.task.knowledge.priors
    ]
    journal.add_priors(connection, own.run_id, offered)
    store_links(connection, own.domain_id, result.links, own.topic_ids, domain_ids)
    matches = [
        (
            own.topic_ids[match.topic],
            domain_ids[match.prior_domain],
            prior_topics[match.prior_domain][match.prior_topic],
            float(match.distance),
        )
        for match in result.matches
    ]
    store_matches(connection, own.domain_id, matches)


def _changes(connection: "Connection", pending: Pending, own: Learned) -> list[Change]:
    if pending.intake.stored is None:
        return [Change("new domain", reviews=len(pending.intake.added))]
    changes = journal.new_topics(connection, own.domain_id, own.run_id)
    changes += [Change("retired topic", i) for i in own.retired_topic_ids]
    if pending.intake.added:
        moved = shifts(connection, own.domain_id, pending.intake.known)
        changes += [change for change in moved if change.topic_id not in own.new_topic_ids]
    return changes
