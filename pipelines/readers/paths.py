"""What a path's name says about its source. Nothing here opens a file."""

import os
import re
from pathlib import Path

STDIN = "-"

_SUFFIXES = re.compile(r"(?<=.)(?:\.[a-z][a-z0-9]{1,7})?(?:\.gz)?$", re.IGNORECASE)
_UNSTORABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def domain_name(path: str | Path) -> str:
    """A folder's name, or a file's without its extensions."""
    if str(path) == STDIN:
        return "stdin"
    # Under an ASCII locale, Python hands over a UTF-8 name as surrogates.
    name = os.fsencode(os.path.abspath(path)).decode(errors="replace").rpartition(os.sep)[2]  # noqa: PTH100
    if not Path(path).is_dir():
        name = _SUFFIXES.sub("", name).removeprefix("docword.")
    return storable(name)


def storable(value: str) -> str:
    """A name or id on one line, without the characters that a database refuses."""
    return " ".join(_UNSTORABLE.sub(" ", value).split())


def extension(path: str | Path) -> str:
    return Path(str(path).lower().removesuffix(".gz")).suffix


def tokenised_files(path: str | Path) -> list[Path]:
    """The `.docs` and `docword.*` files that a path is or holds."""
    path = Path(path)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [
        file
        for file in files
        if not file.name.startswith(".")
        and (extension(file) == ".docs" or file.name.startswith("docword."))
    ]


def is_source(path: str | Path) -> bool:
    """Whether a path is one source, rather than a folder of them."""
    return not Path(path).is_dir() or bool(tokenised_files(path))
