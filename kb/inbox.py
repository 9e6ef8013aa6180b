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


def seen_files(connection: Connection) -> dict[str, Stamp]:
    rows = connection.execute(select(schema.source_file))
    return {path: Stamp(size, modified_ns) for path, size, modified_ns in rows}


def mark_files(connection: Connection, read: Mapping[str, Stamp], gone: Iterable[str]) -> None:
    if paths := [{"known": path} for path in (*read, *gone)]:
        connection.execute(schema.source_file.delete().filter_by(path=bindparam("known")), paths)
    insert_rows(connection, schema.source_file, ((path, *stamp) for path, stamp in read.items()))


def former_names(connection: Connection) -> dict[str, str]:
    """The name that a renamed domain's files still have -> its name now."""
    return dict(connection.execute(select(schema.former_name)).all())
