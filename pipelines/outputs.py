"""Writing the files that users ask for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import TextIO
from zlib import crc32

from kb.database import KnowledgeBase
from lifelong.errors import LifelongError

# What some file system refuses or reads as a path, and the sign that escapes it.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|%\u202a-\u202e\u2066-\u2069]|^[.~]|[. ]$')
_MAX_BYTES = 200


def file_name(name: str) -> str:
    """A name as one harmless part of a path. Different names stay different."""
    safe = _UNSAFE.sub(lambda sign: "".join(f"%{byte:02X}" for byte in sign[0].encode()), name)
    if len(encoded := safe.encode()) <= _MAX_BYTES:
        return safe
    return f"{encoded[:_MAX_BYTES].decode(errors='ignore')}%{crc32(encoded):08X}"


def check_not_the_base(kb: KnowledgeBase, path: Path) -> None:
    if kb.path and path.exists() and path.samefile(kb.path):
        raise LifelongError(f"{path} is the knowledge base itself; choose another file")


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write a text file whole or not at all, making its folder. A disk's fault becomes one line."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
            with path.open("w", encoding=encoding, newline="") as stream:
                yield stream
            return
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("w", encoding=encoding, newline="") as stream:
                yield stream
            if target.exists():
                copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise LifelongError(f"cannot write {path}: {error.strerror}") from None
