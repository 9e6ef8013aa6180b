"""Hellinger distance between domains, from one compact signature each."""

from collections.abc import Mapping
from zlib import crc32

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus

SIGNATURE_WORDS = 512
_ENTRY = np.dtype([("word", "<u4"), ("root", "<f4")])


def hellinger(rows: Floats, columns: Floats) -> Floats:
    """The distance from each distribution in `rows` to each in `columns`."""
    return _from_overlap(np.sqrt(rows) @ np.sqrt(columns).T)


def signature(corpus: Corpus) -> bytes:
    """The commonest words, each as its CRC-32 and the square root of its share among them."""
    common = np.argsort(-corpus.word_counts, kind="stable")[:SIGNATURE_WORDS]
    counts = corpus.word_counts[common]
    entries = np.empty(len(common), _ENTRY)
    entries["word"] = [crc32(corpus.vocabulary[w].encode()) for w in common.tolist()]
    entries["root"] = np.sqrt(counts / counts.sum())
    return np.sort(entries, order="word").tobytes()


def distances(own: bytes, others: Mapping[str, bytes]) -> dict[str, float]:
    """The distance from one signature to each of the named ones, nearest first."""
    mine = np.frombuffer(own, _ENTRY)
    theirs = np.frombuffer(b"".join(others.values()), _ENTRY)
    sizes = np.array([len(other) // _ENTRY.itemsize for other in others.values()], np.int64)
    found = mine[np.searchsorted(mine["word"], theirs["word"]) % len(mine)]
    products = found["root"] * theirs["root"] * (found["word"] == theirs["word"])
    overlap = np.bincount(np.repeat(np.arange(len(others)), sizes), products, len(others))
    pairs = zip(_from_overlap(overlap.astype(float)).tolist(), others, strict=True)
    return {name: distance for distance, name in sorted(pairs)}


def _from_overlap(overlap: Floats) -> Floats:
    found: Floats = np.sqrt(np.maximum(1.0 - overlap, 0.0))
    return found
