"""The knowledge base: where it is, whether it is ours, and its transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import disk_usage
from threading import local

from sqlalchemy import Connection, column, create_engine, inspect, select, table
from sqlalchemy.exc import DBAPIError

from kb import engines, holds, schema
from lifelong.errors import LifelongError

DEFAULT_LOCATION = "lifelong.db"
DEFAULT_WAIT = 3600.0
_LITTLE_ROOM = 1 << 16


class KnowledgeBase:
    """A SQLite file or a PostgreSQL database. It is created when a first domain is stored.

    `location` is a path or a postgresql:// URL; by default `$LIFELONG_KB`, else ./lifelong.db.
    A job waits up to `wait` seconds for another to finish. No connection is kept open between
    calls, so there is nothing to close.
    """

    def __init__(self, location: str | Path | None = None, wait: float = DEFAULT_WAIT) -> None:
        url = engines.parse_location(location or os.getenv("LIFELONG_KB") or DEFAULT_LOCATION)
        self.name = engines.shown(url)
        self.path = Path(self.name) if url.drivername == "sqlite" else None
        self.wait = wait
        self._engine = engines.engine_for(url)
        self._current = False
        self._thread = local()

    def __repr__(self) -> str:
        return f"KnowledgeBase({self.name!r})"

    @contextmanager
    def read(self, *, missing_ok: bool = False) -> Iterator[Connection]:
        """One snapshot, read-only. With `missing_ok`, a base not yet created reads as empty."""
        if missing_ok and not self.exists():
            with create_engine("sqlite://").connect() as empty:
                schema.metadata.create_all(empty)
                yield empty
            return
        self._require()
        with self._connect() as connection:
            engines.begin_reading(connection)
            yield connection

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Connection]:
        """One transaction, committed if the block ends normally."""
        if create and not self.exists():
            self._migrate()
        self._require()
        with self._connect() as connection:
            engines.begin_writing(connection)
            yield connection
            connection.commit()

    @contextmanager
    def hold(self, purpose: str) -> Iterator[None]:
        """Keep other jobs out, from reading a snapshot to storing what was learned from it."""
        if getattr(self._thread, "holding", False):
            yield
            return
        if self.path and not self.path.parent.is_dir():
            raise LifelongError(f"{self.name}: its folder does not exist")
        lock = (
            holds.hold_file(self.path, purpose, self.wait)
            if self.path
            else holds.hold_server(self._engine, purpose, self.wait)
        )
        with self._explained(), lock:
            self._thread.holding = True
            try:
                yield
            finally:
                self._thread.holding = False

    def exists(self) -> bool:
        """Whether it has been created. One from an older release is upgraded here."""
        if self.path and not self.path.exists():
            self._current = False
        if not self._current and (revision := self._revision()):
            if revision != schema.REVISION:
                self._migrate()
            self._current = True
        return self._current

    def _require(self) -> None:
        if not self.exists():
            raise LifelongError(f"{self.name}: no knowledge base is there yet; ingest a file first")

    def _revision(self) -> str | None:
        if self.path and not self.path.exists():
            return None
        with self._connect() as connection:
            engines.begin_reading(connection)
            inspector = inspect(connection)
            if inspector.has_table(schema.VERSION_TABLE):
                versions = table(schema.VERSION_TABLE, column("version_num"))
                revision = connection.scalar(select(versions))
            elif inspector.get_table_names():
                revision = None
            else:
                return None
        if not revision:
            raise LifelongError(f"{self.name}: not a lifelong knowledge base; it has other tables")
        if revision > schema.REVISION:
            raise LifelongError(f"{self.name}: made by a newer release; upgrade lifelong to use it")
        return str(revision)

    def _migrate(self) -> None:
        from kb.migrating import migrate

        with self.hold("upgrade"):
            revision = self._revision()  # again: another process may have been first
            if revision == schema.REVISION:
                return
            if self.path and not self.path.exists():
                self.path.touch()
            with self._connect() as connection:
                migrate(connection, self.path, revision)

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn a fault of the database or the disk into one line."""
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            line = str(cause).partition("\n")[0]
            if self.path and "I/O" in line and disk_usage(self.path.parent).free < _LITTLE_ROOM:
                line = "the disk is full"  # which SQLite does not say when its WAL index won't fit
            raise LifelongError(f"{self.name}: {line}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise LifelongError(f"{error.filename or self.name}: {error.strerror}") from None
