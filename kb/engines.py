"""From a path or URL to an engine whose transactions behave alike on SQLite and PostgreSQL."""

import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from lifelong.errors import LifelongError

BUSY_SECONDS = 120
"""How long a small write, such as a label, waits for a wave to commit."""


def is_path(location: str | Path) -> bool:
    """A mistyped URL must not pass for a path, which messages show in full."""
    return not re.search(r"://|^postgres\S*:|\bpassword *=", str(location))


def parse_location(location: str | Path) -> URL:
    """No refusal repeats the URL, since a malformed one cannot have its password masked."""
    if is_path(location):
        return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))
    try:
        url = make_url(str(location))
    except (ArgumentError, ValueError):
        raise LifelongError("the knowledge base's URL is malformed") from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return parse_location(Path(str(url.database)))
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise LifelongError("a knowledge base is a file or a postgresql:// URL")
    if "@" in f"{url.host}{url.database}":
        raise LifelongError("the knowledge base's URL is malformed; write @ in a password as %40")
    return url.set(drivername="postgresql+psycopg")


def shown(url: URL) -> str:
    """The location as messages give it: without a password, or the options that may hold one."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def engine_for(url: URL) -> Engine:
    if url.drivername == "sqlite":
        return _sqlite_engine(Path(str(url.database)))
    try:
        return create_engine(url, client_encoding="utf8", poolclass=NullPool, hide_parameters=True)
    except ImportError:
        raise LifelongError("PostgreSQL needs an extra: pip install '.[postgres]'") from None


def begin_reading(connection: Connection) -> None:
    """Start a transaction that sees one snapshot and that the database keeps from writing."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA query_only = ON")
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)


def begin_writing(connection: Connection) -> None:
    """Take SQLite's write lock at the start, where waiting for it cannot deadlock."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _sqlite_engine(path: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        # mode=rw never creates a file. Transactions are begun by hand, so that they cover DDL.
        uri = f"{path.as_uri()}?mode=rw"
        return sqlite3.connect(uri, BUSY_SECONDS, isolation_level=None, uri=True)

    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # so that forgotten text leaves the file

    return engine
