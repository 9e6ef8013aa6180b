"""What the nightly run remembers of its inbox."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from kb import schema
from kb.rows import insert_rows


class Stamp(NamedTuple):
    """A file with the same stamp as last night is not opened."""

    size: int
    modified_ns: int


class SeenFile(NamedTuple):
    stamp: Stamp
    named_by: str
    """The name or the column that gave its domains. If that changes, the file is read again."""
    domains: list[str]


def seen_files(connection: Connection) -> dict[str, SeenFile]:
    rows = connection.execute(select(schema.source_file)).all()
    return {path: SeenFile(Stamp(size, time), *rest) for path, size, time, *rest in rows}


def mark_files(connection: Connection, read: Mapping[str, SeenFile], gone: Iterable[str]) -> None:
    if paths := [{"known": path} for path in (*read, *gone)]:
        connection.execute(schema.source_file.delete().filter_by(path=bindparam("known")), paths)
    rows = ((path, *file.stamp, file.named_by, file.domains) for path, file in read.items())
    insert_rows(connection, schema.source_file, rows)


def former_names(connection: Connection) -> dict[str, str]:
    """The name that a renamed domain's files still have -> its name now."""
    return dict(connection.execute(select(schema.former_name)).all())
