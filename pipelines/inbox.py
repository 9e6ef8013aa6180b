"""The files of an inbox: which domain each belongs to, and whether it is whole."""

import os
import re
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kb.backup import BEFORE_UPGRADE
from kb.database import KnowledgeBase
from kb.inbox import Stamp
from lifelong.errors import LifelongError
from pipelines import readers
from pipelines.config import FILE_NAME

# Hidden files, Excel's locks, backups, downloads under way, and what Windows and macOS leave; and
# the vocabularies of tokenised sources, which are read with their documents.
_IGNORED = re.compile(
    r"^(\.|~\$)|(~|\.(part|partial|filepart|crdownload|download|tmp))$|\.vocab$|^vocab\..+\.txt"
    rf"|^(thumbs\.db|desktop\.ini|__MACOSX|{re.escape(FILE_NAME)})$",
    re.IGNORECASE,
)
_BESIDE_A_BASE = rf"(-wal|-shm|-journal|\.lock|{re.escape(BEFORE_UPGRADE)}\w+)?"
_STALLED_SECONDS = 15 * 60


@dataclass(frozen=True)
class Arrival:
    """A source in the inbox, as it was when listed."""

    path: str
    domain: str
    stamp: Stamp

    @cached_property
    def key(self) -> str:
        """The path as storable text, whatever bytes it is made of."""
        return os.fsencode(self.path).decode(errors="backslashreplace")

    def changed(self) -> bool:
        return _stamp(Path(self.path)) != self.stamp


def list_inbox(inbox: Path, pattern: str, kb: KnowledgeBase) -> list[Arrival]:
    """Every source in path order, which for dated names is date order. No file is opened."""
    dated, own = re.compile(pattern), re.compile(re.escape(kb.name) + _BESIDE_A_BASE)

    def sources(folder: str, domain: str | None) -> Iterator[Arrival]:
        for entry in list(os.scandir(folder)):
            if _IGNORED.search(entry.name) or own.fullmatch(entry.path):
                continue
            if _holds_sources(entry):
                if domain is None or not entry.is_symlink():  # a link below could loop
                    yield from sources(entry.path, domain or entry.name)
            elif entry.is_file() or entry.is_dir() or entry.is_symlink():
                name = domain or readers.domain_name(entry.path)
                match = None if domain else dated.search(name)
                yield Arrival(entry.path, (match and match[1]) or name, _stamp(entry))

    try:
        return sorted(sources(str(inbox.resolve()), None), key=lambda arrival: arrival.path)
    except OSError as error:
        raise LifelongError(f"{error.filename}: {error.strerror}") from None


def unfinished(arrivals: Sequence[Arrival], settle: float) -> list[Arrival]:
    """Those still being written. Waits once, until the newest has had `settle` seconds to move."""
    ages = [time.time() - arrival.stamp.modified_ns / 1e9 for arrival in arrivals]
    time.sleep(min(settle, max(0, settle - min(ages, default=settle))))
    return [
        arrival
        for arrival, age in zip(arrivals, ages, strict=True)
        if arrival.changed() or (age < _STALLED_SECONDS and _open_for_writing(arrival.path))
    ]


def _holds_sources(entry: os.DirEntry[str]) -> bool:
    """A folder that cannot be listed counts as one source, so that it fails alone."""
    listable = entry.is_dir() and os.access(entry, os.R_OK | os.X_OK)
    return listable and not readers.is_source(entry.path)


def _stamp(path: os.DirEntry[str] | Path) -> Stamp:
    """A folder's is that of its files together. Zeros if it has just gone."""
    try:
        stats = [part.stat() for part in os.scandir(path)] if path.is_dir() else [path.stat()]
    except OSError:
        return Stamp(0, 0)
    return Stamp(sum(s.st_size for s in stats), max((s.st_mtime_ns for s in stats), default=0))


def _open_for_writing(path: str) -> bool:
    """Finds a writer that has paused: Linux grants no read lease on a file that one has open.

    NFS may refuse the lease for its own reasons, so only recent files are asked about.
    """
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with Path(path).open("rb") as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease must not kill us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
