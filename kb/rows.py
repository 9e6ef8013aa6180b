"""Inserting and reading many rows."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any

from sqlalchemy import Boolean, Connection, Executable, Row, Table

_BATCH = 20_000
_STATEMENT = 50
_READ_BATCH = 100


def insert_row(connection: Connection, table: Table, **values: Any) -> int:
    """Insert one row, and return the id that the database gave it."""
    return int(connection.execute(table.insert().returning(table.c.id), values).scalar_one())


def insert_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert tuples that give every column of the table, in order.

    They go straight to the driver, many to a statement, which is several times quicker than a
    dict for each row.
    """
    dialect, width = connection.dialect, len(table.c)
    name = dialect.identifier_preparer.format_table(table)
    columns = ", ".join(map(dialect.identifier_preparer.format_column, table.c))
    marks = f"({', '.join(['?' if dialect.paramstyle == 'qmark' else '%s'] * width)})"
    encoders = {
        at: column.type.dialect_impl(dialect).bind_processor(dialect)
        for at, column in enumerate(table.c)
        if not isinstance(column.type, Boolean)  # both drivers take a bool as it is
    }
    values = chain.from_iterable(rows)
    while batch := list(islice(values, _BATCH * width)):
        for column, encode in encoders.items():
            if encode:
                batch[column::width] = map(encode, batch[column::width])
        whole = len(batch) - len(batch) % (_STATEMENT * width)
        for part, count in ((batch[:whole], _STATEMENT), (batch[whole:], 1)):
            if part:
                statement = f"INSERT INTO {name} ({columns}) VALUES {', '.join([marks] * count)}"
                groups = zip(*[iter(part)] * (count * width), strict=True)
                connection.exec_driver_sql(statement, list(groups))


def each_row(connection: Connection, query: Executable) -> Iterator[Row[*tuple[Any, ...]]]:
    """In batches too small to wake the garbage collector, which would cost more than the query."""
    return chain.from_iterable(connection.execute(query).partitions(_READ_BATCH))


def now() -> datetime:
    """The time as it is stored: UTC, to the second."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
