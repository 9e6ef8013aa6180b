"""Inserting rows."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Table

_BATCH = 20_000


def insert_row(connection: Connection, table: Table, **values: Any) -> int:
    """Insert one row, and return the id that the database gave it."""
    return int(connection.execute(table.insert().returning(table.c.id), values).scalar_one())


def insert_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert tuples that give every column of the table, in order.

    They go straight to the driver, which is several times quicker than a dict for each row.
    """
    dialect = connection.dialect
    mark = "?" if dialect.paramstyle == "qmark" else "%s"
    name = dialect.identifier_preparer.format_table(table)
    columns = ", ".join(map(dialect.identifier_preparer.format_column, table.c))
    statement = f"INSERT INTO {name} ({columns}) VALUES ({', '.join([mark] * len(table.c))})"
    encoders = [column.type.dialect_impl(dialect).bind_processor(dialect) for column in table.c]
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH)):
        values = zip(encoders, zip(*batch, strict=True), strict=True)
        encoded = [map(encode, column) if encode else column for encode, column in values]
        connection.exec_driver_sql(statement, list(zip(*encoded, strict=True)))


def now() -> datetime:
    """The time as it is stored: UTC, to the second."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
