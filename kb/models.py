"""A domain's arrays: its corpus, and the topics learned from it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from kb import schema
from kb.rows import insert_rows
from lifelong.corpus import Corpus
from lifelong.topics import Topics


def load_corpus(connection: Connection, domain_id: int, tokens: int | None = None) -> Corpus:
    """The unpruned corpus, or about `tokens` of it, thinned evenly.

    What the learner saw is the whole of it, `onto` the topics' vocabulary.
    """
    about = select(schema.corpus.c.vocabulary, schema.domain.c.tokens).join(schema.domain)
    vocabulary, size = connection.execute(about.where(schema.domain.c.id == domain_id)).one()
    part = schema.corpus_part.c
    query = select(part.words, part.starts, part.reviews).filter_by(domain_id=domain_id)
    rows = connection.execute(query.order_by(part.number).execution_options(yield_per=1))
    parts = (Corpus((), *row) for row in rows)
    if tokens and tokens < size:
        parts = (each.thinned(len(each.words) * tokens // size) for each in parts)
    return Corpus.joined(tuple(vocabulary), parts)


def store_corpus(
    connection: Connection, domain_id: int, vocabulary: Sequence[str], parts: Iterable[Corpus]
) -> None:
    for table in (schema.corpus, schema.corpus_part):
        connection.execute(table.delete().filter_by(domain_id=domain_id))
    insert_rows(connection, schema.corpus, [(domain_id, vocabulary)])
    for number, part in enumerate(parts):
        row = (domain_id, number, part.words, part.starts, part.reviews)
        insert_rows(connection, schema.corpus_part, [row])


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
