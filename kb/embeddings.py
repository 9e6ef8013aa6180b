"""A domain's sentence embeddings, kept so that each text is encoded once."""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
from sqlalchemy import Connection, func, select

from kb import schema
from kb.rows import insert_rows
from lifelong.arrays import Floats

_DIGEST_BYTES = 16
_BLOCK_ROWS = 20_000
"""To a stored row, far below the databases' limits on a blob."""


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=_DIGEST_BYTES).digest()


def load_embeddings(connection: Connection, domain_id: int, model: str) -> dict[bytes, Floats]:
    """The digest of each text that this model has encoded -> its embedding."""
    query = select(schema.sentence_embedding).filter_by(domain_id=domain_id, model=model)
    return {
        block.digests[at * _DIGEST_BYTES : (at + 1) * _DIGEST_BYTES]: row
        for block in connection.execute(query)
        for at, row in enumerate(block.rows)
    }


def add_embeddings(
    connection: Connection, domain_id: int, model: str, fresh: Mapping[bytes, Floats]
) -> None:
    """Append to the model's embeddings, and drop any other model's."""
    table = schema.sentence_embedding
    connection.execute(table.delete().filter_by(domain_id=domain_id).where(table.c.model != model))
    size = select(func.sum(func.length(table.c.digests))).filter_by(domain_id=domain_id)
    known = (connection.scalar(size) or 0) // _DIGEST_BYTES
    digests, rows = list(fresh), list(fresh.values())
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(rows), _BLOCK_ROWS))
    stored = (
        (domain_id, model, known + block.start, b"".join(digests[block]), np.stack(rows[block]))
        for block in blocks
    )
    insert_rows(connection, table, stored)
