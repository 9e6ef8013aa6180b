"""A domain's arrays: its corpus, and the topics learned from it."""

from sqlalchemy import Connection, select

from kb import schema
from kb.rows import insert_rows
from lifelong.corpus import Corpus
from lifelong.topics import Topics


def load_corpus(connection: Connection, domain_id: int) -> Corpus:
    """The unpruned corpus. What the learner saw is this, `onto` the topics' vocabulary."""
    row = connection.execute(select(schema.corpus).filter_by(domain_id=domain_id)).one()
    return Corpus(tuple(row.vocabulary), row.words, row.starts, row.reviews)


def store_corpus(connection: Connection, domain_id: int, corpus: Corpus) -> None:
    connection.execute(schema.corpus.delete().filter_by(domain_id=domain_id))
    row = (domain_id, corpus.vocabulary, corpus.words, corpus.starts, corpus.reviews)
    insert_rows(connection, schema.corpus, [row])


def load_topics(connection: Connection, domain_id: int) -> Topics:
    row = connection.execute(select(schema.model).filter_by(domain_id=domain_id)).one()
    arrays = connection.execute(select(schema.model_state).filter_by(domain_id=domain_id))
    state = {array.name: array.value for array in arrays}
    return Topics(tuple(row.vocabulary), row.topic_word, row.shares, state)


def store_topics(connection: Connection, domain_id: int, run_id: int, topics: Topics) -> None:
    for table in (schema.model, schema.model_state):
        connection.execute(table.delete().filter_by(domain_id=domain_id))
    row = (domain_id, run_id, topics.vocabulary, topics.topic_word, topics.shares)
    insert_rows(connection, schema.model, [row])
    state = [(domain_id, name, value) for name, value in topics.state.items()]
    insert_rows(connection, schema.model_state, state)


def topic_ids(connection: Connection, domain_id: int) -> list[int]:
    """The lasting id of each row of the stored topics."""
    topic = schema.topic.c
    query = select(topic.id).where(topic.domain_id == domain_id, topic.model_row.is_not(None))
    return list(connection.scalars(query.order_by(topic.model_row)))
