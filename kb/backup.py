"""Consistent copies of a SQLite knowledge base, taken while it is in use."""

import glob
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from kb.database import KnowledgeBase
from lifelong.errors import LifelongError

BEFORE_UPGRADE = ".before-upgrade-from-"
"""An upgrade first copies a SQLite base to its name, then this, then its revision."""


def backup(kb: KnowledgeBase, target: str | Path) -> None:
    """Copy a SQLite knowledge base to a new file."""
    target = Path(target)
    if kb.path is None:
        raise LifelongError(f"{kb.name}: back up PostgreSQL with its own pg_dump")
    if target.exists():
        raise LifelongError(f"{target}: already exists, and a backup overwrites nothing")
    with kb.read():
        copy_database(kb.path, target)


def copy_database(source: Path, target: Path) -> None:
    """The target appears only once it is whole, and is no more readable than the source."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.write_bytes(b"")
        shutil.copymode(source, partial)
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(partial)) as new:
            old.backup(new)
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LifelongError(f"{target}: {cause}") from None
    finally:
        partial.unlink(missing_ok=True)


def upgrade_copies(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{glob.escape(path.name)}{BEFORE_UPGRADE}????"))
