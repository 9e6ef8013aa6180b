"""Reading vectors that were trained elsewhere."""

import zlib
from collections.abc import Set
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from lifelong.errors import LifelongError
from lifelong.knowledge.records import WordVectors

READ_WORDS = 1_000_000
COMMON_WORDS = 30_000
"""Kept for domains yet to come. Files list common words first, and neighbours cost words²."""


def read_vectors(path: Path, wanted: Set[str]) -> WordVectors:
    """The wanted and the commonest words of a word2vec file: text or .bin, plain or .gz."""
    try:
        found = KeyedVectors.load_word2vec_format(
            path.resolve(), binary=".bin" in path.suffixes, limit=READ_WORDS
        )
    except OSError as error:
        raise LifelongError(f"{path}: {error.strerror or error}") from None
    except (ValueError, EOFError, MemoryError, zlib.error):
        raise LifelongError(
            f"{path}: not in word2vec format: a line `WORDS DIMENSIONS`, then a word and its"
            " numbers on each line, in UTF-8"
        ) from None
    rows: dict[str, int] = {}
    for spelling, row in found.key_to_index.items():
        word = spelling if spelling in wanted else spelling.lower()  # as the tokeniser has it
        if word.isprintable() and (row < COMMON_WORDS or word in wanted):
            rows.setdefault(word, row)
    matrix = found.vectors[list(rows.values())]
    if not matrix.size or not np.isfinite(matrix).all():
        raise LifelongError(f"{path}: holds no vectors, or numbers that are not finite")
    return WordVectors(tuple(rows), matrix)
