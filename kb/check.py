"""Verifying that a knowledge base is whole: the file, and what the tables say of each other."""

from collections.abc import Iterator

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, func, select
from sqlalchemy.exc import NoResultFound

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import StoredDomain, stored_domains
from kb.models import load_corpus, load_topics, topic_ids
from kb.vectors import vector_set


def check(kb: KnowledgeBase) -> list[str]:
    """Every fault found, a line each; none for a sound knowledge base."""
    with kb.read() as connection:
        if faults := list(_file_faults(connection)):
            return faults
        domains = stored_domains(connection)
        for domain in domains.values():
            checks = _row_checks(connection, domain, len(domains)) | _array_checks(
                connection, domain
            )
            faults += [f"{domain.name}: {fault}" for fault, sound in checks.items() if not sound]
        return faults + [fault for fault, sound in _vector_checks(connection).items() if not sound]


def _file_faults(connection: Connection) -> Iterator[str]:
    """PostgreSQL watches over its own pages and foreign keys."""
    if connection.dialect.name == "sqlite":
        for (line,) in connection.exec_driver_sql("PRAGMA integrity_check"):
            if line != "ok":
                yield line
        orphans = {
            (row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check")
        }
        for table, parent in sorted(orphans):
            yield f"rows of {table} belong to a {parent} that is missing"


def _count(connection: Connection, table: Table, *where: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(table).where(*where)).scalar_one()


def _row_checks(connection: Connection, domain: StoredDomain, domains: int) -> dict[str, bool]:
    """Each possible fault -> whether the domain is free of it."""

    def count(table: Table, *where: ColumnElement[bool]) -> int:
        return _count(connection, table, table.c.domain_id == domain.id, *where)

    review, mention = schema.review.c, schema.review_topic.c
    totals = select(func.count(), func.count(review.key.distinct()), func.max(review.position) + 1)
    rows, keys, end = connection.execute(totals.filter_by(domain_id=domain.id)).one()
    ids = topic_ids(connection, domain.id)
    stray = mention.topic_id.not_in(ids) | (mention.position >= domain.reviews)
    top_word = (schema.topic_word.c.rank == 1) & schema.topic_word.c.topic_id.in_(ids)
    return {
        f"{rows} reviews are stored, not {domain.reviews}": rows == end == domain.reviews,
        "a review is stored twice": keys == rows,
        "a topic has no words": count(schema.topic_word, top_word) == len(ids),
        "a review has a topic that is gone": not count(schema.review_topic, stray),
        "no run is recorded": count(schema.run) > 0,
        "its signature is missing": count(schema.signature) == 1,
        "distances to other domains are missing": count(schema.domain_distance) == domains - 1,
    }


def _array_checks(connection: Connection, domain: StoredDomain) -> dict[str, bool]:
    try:
        corpus, topics = load_corpus(connection, domain.id), load_topics(connection, domain.id)
        shape = (len(topic_ids(connection, domain.id)), len(topics.vocabulary))
        return {
            "its corpus does not match its reviews": bool(
                len(corpus) == len(corpus.starts) - 1 == domain.documents
                and len(corpus.words) == corpus.starts[-1] == domain.tokens
                and corpus.words.max() < len(corpus.vocabulary)
                and corpus.reviews.max() < domain.reviews
            ),
            "its model does not match its topics": topics.topic_word.shape == shape,
            "a topic is no distribution": np.allclose(topics.topic_word.sum(axis=1), 1, atol=0.01),
        }
    except (NoResultFound, ValueError, EOFError, IndexError):
        return {"its corpus or its model is missing or unreadable": False}


def _vector_checks(connection: Connection) -> dict[str, bool]:
    about, words = vector_set(connection), _count(connection, schema.word_vector)
    misfit = func.length(schema.word_vector.c.vector) != 4 * (about.dimensions if about else 0)
    stray = schema.word_neighbour.c.neighbour_id >= words
    return {
        "a word vector has the wrong size": not _count(connection, schema.word_vector, misfit),
        "a word's neighbour has no vector": not _count(connection, schema.word_neighbour, stray),
    }
