"""Word vectors, and each word's nearest neighbours as the sparse similarity matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import Connection, select

from kb import schema
from kb.rows import insert_rows, now
from lifelong.arrays import Floats, Ints
from lifelong.knowledge.records import WordVectors

_FLOAT = np.dtype("<f4")
_WORDS_A_QUERY = 10_000


@dataclass(frozen=True)
class VectorSet:
    created: datetime
    imported_from: str | None
    dimensions: int
    tokens: int
    """The size of the text that they were trained on."""


@dataclass(frozen=True, eq=False)
class NewVectors:
    vectors: WordVectors
    neighbours: Ints
    """(words, count): rows of the matrix, nearest first."""
    similarities: Floats
    tokens: int = 0
    imported_from: str | None = None


def vector_set(connection: Connection) -> VectorSet | None:
    row = connection.execute(select(schema.vector_set)).first()
    return VectorSet(*row) if row else None


def load_vectors(connection: Connection, words: Sequence[str] | None = None) -> WordVectors | None:
    """Those of the words that have a vector, in the order given; by default, all."""
    about = vector_set(connection)
    if about is None:
        return None
    table = schema.word_vector.c
    query = select(table.word, table.vector)
    if words is None:
        found = dict(connection.execute(query.order_by(table.id)).all())
    else:
        found = {}
        for start in range(0, len(words), _WORDS_A_QUERY):
            some = query.where(table.word.in_(words[start : start + _WORDS_A_QUERY]))
            found.update(connection.execute(some).all())
        found = {word: found[word] for word in words if word in found}
    matrix = np.frombuffer(bytearray().join(found.values()), _FLOAT)
    return WordVectors(tuple(found), matrix.reshape(-1, about.dimensions))


def store_vectors(connection: Connection, new: NewVectors | None) -> None:
    """Replace all vectors; with None, by none."""
    for table in (schema.word_neighbour, schema.word_vector, schema.vector_set):
        connection.execute(table.delete())
    if new is None:
        return
    matrix = new.vectors.matrix.astype(_FLOAT, copy=False)
    about = (now(), new.imported_from, matrix.shape[1], new.tokens)
    insert_rows(connection, schema.vector_set, [about])
    vectors = ((i, word, matrix[i].tobytes()) for i, word in enumerate(new.vectors.words))
    insert_rows(connection, schema.word_vector, vectors)
    neighbours = (
        (i, rank, *neighbour)
        for i, (ids, cosines) in enumerate(zip(new.neighbours, new.similarities, strict=True))
        for rank, neighbour in enumerate(zip(ids.tolist(), cosines.tolist(), strict=True), 1)
    )
    insert_rows(connection, schema.word_neighbour, neighbours)
