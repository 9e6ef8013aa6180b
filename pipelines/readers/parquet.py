"""Parquet files."""

from collections.abc import Iterator

import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
from pyarrow.parquet import ParquetFile  # type: ignore[import-untyped, unused-ignore]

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
        file = ParquetFile(pa.BufferReader(data))
        yield file.schema_arrow.empty_table().flatten().column_names
        expanded = 0
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            limits.check_expanded(expanded := expanded + batch.nbytes, len(data))
            columns = pa.Table.from_batches([batch]).flatten().columns
            cells = (map(as_cell, column.to_pylist()) for column in columns)
            yield from map(list, zip(*cells, strict=True))
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise LifelongError(f"is not a Parquet file that can be read: {cause}") from None
