"""Parquet files."""

import io
from collections.abc import Iterator
from typing import Any

from arro3.io import read_parquet

from lifelong.errors import LifelongError
from pipelines.readers import limits
from pipelines.readers.cells import as_cell
from pipelines.readers.tables import Row, Table

_BATCH_ROWS = 256


def parquet_table(data: bytes) -> Table:
    rows = _rows(data)
    return Table(next(rows), rows)


def _rows(data: bytes) -> Iterator[Row]:
    """The columns' names, and then the records."""
    try:
        batches: Any = read_parquet(io.BytesIO(data), batch_size=_BATCH_ROWS)
        yield list(batches.schema.names)
        expanded = 0
        for batch in batches:
            expanded += batch.nbytes
            limits.check_expanded(expanded, len(data))
            columns = (map(as_cell, column.to_pylist()) for column in batch.columns)
            yield from map(list, zip(*columns, strict=True))
    except LifelongError:
        raise
    except Exception as error:  # arro3 has no class of its own
        raise LifelongError(f"is not a Parquet file that can be read: {error}") from None
