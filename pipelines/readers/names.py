"""What a column's name says about it, by the patterns in `names.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from lifelong.text.folding import simplified
from lifelong.text.wording import letters

_NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
_LONGEST_NAME = 60


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`Review Text`, `review_text` and `reviewText` are one name."""
    bare = letters(name) if len(name) <= _LONGEST_NAME else ""
    return bare if bare.isascii() else simplified(bare)


@lru_cache(maxsize=4096)
def rank(name: str, role: str) -> int | None:
    """0 for the most usual names of a role, and None for a name that it never has."""
    ranks = (i for i, p in enumerate(_NAMES["roles"][role]) if _compiled(p).fullmatch(plain(name)))
    return next(ranks, None)


def is_known(name: str) -> bool:
    return any(rank(name, role) is not None for role in _NAMES["roles"])


def suggests(name: str, sign: str) -> bool:
    """Whether a name shows one of the signs in `names.toml`."""
    return bool(_compiled(_NAMES["signs"][sign]).fullmatch(plain(name)))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
