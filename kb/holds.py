"""One learning job at a time. Both kinds of lock die with their process, so none goes stale."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine, func, select, text

from lifelong.errors import LifelongError

log = logging.getLogger("lifelong")

_POLL_SECONDS = 0.1
_ADVISORY_KEY = int.from_bytes(b"life")
_SERVER_HOLDER = text(
    "SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid)"
    " WHERE locktype = 'advisory' AND objid = :key AND granted AND datname = current_database()"
).bindparams(key=_ADVISORY_KEY)


@contextmanager
def hold_file(database: Path, purpose: str, wait: float) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path = database.with_name(f"{database.name}.lock")
    lock = FileLock(path, blocking=False)

    def acquire() -> bool:
        with suppress(Timeout):
            lock.acquire()
        return lock.is_locked

    def holder() -> str | None:
        with suppress(OSError):
            return path.read_text(encoding="utf-8")
        return None

    _wait_for(acquire, holder, wait)
    try:
        with suppress(OSError):  # the name is a courtesy, and Windows bars a locked file
            path.write_text(_introduction(purpose), encoding="utf-8")
        yield
    finally:
        with suppress(OSError):  # safe while held: filelock retries on a file that was unlinked
            path.unlink()
        lock.release()


@contextmanager
def hold_server(engine: Engine, purpose: str, wait: float) -> Iterator[None]:
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as session:
        session.execute(select(func.set_config("application_name", _introduction(purpose), False)))
        # So that the server notices within minutes, not hours, if this machine has gone.
        session.execute(select(func.set_config("tcp_keepalives_idle", "60", False)))
        acquire = select(func.pg_try_advisory_lock(_ADVISORY_KEY))
        _wait_for(
            lambda: bool(session.scalar(acquire)), lambda: session.scalar(_SERVER_HOLDER), wait
        )
        yield


def _introduction(purpose: str) -> str:
    return f"lifelong {purpose} (process {os.getpid()} on {socket.gethostname()})"


def _wait_for(acquire: Callable[[], bool], holder: Callable[[], str | None], wait: float) -> None:
    deadline = time.monotonic() + wait
    announced = False
    while not acquire():
        held = f"the knowledge base is held by {holder() or 'another run'}"
        if time.monotonic() >= deadline:
            raise LifelongError(held)
        if not announced:
            log.warning("%s; waiting for it", held)
            announced = True
        time.sleep(_POLL_SECONDS)
