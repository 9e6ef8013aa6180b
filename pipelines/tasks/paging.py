"""A large corpus in mapped files, so that a pass over its parts holds one at a time."""

import mmap
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus
from pipelines.spool import temporary_space

_RESIDENT_TOKENS = 4_000_000


def paged(corpus: Corpus) -> Corpus:
    """The same corpus. A large one moves to temporary files, and is read as it is used."""
    if len(corpus.words) <= _RESIDENT_TOKENS or not hasattr(mmap, "MADV_DONTNEED"):
        return corpus
    words, starts, reviews = map(_mapped, (corpus.words, corpus.starts, corpus.reviews))
    return _Paged(corpus.vocabulary, words, starts, reviews)


class _Paged(Corpus):
    def parts(self) -> Iterator[Corpus]:
        """Each part leaves memory when the next is taken."""
        for part in super().parts():
            yield part
            for column in (self.words, self.starts, self.reviews):
                if isinstance(column.base, mmap.mmap):
                    column.base.madvise(mmap.MADV_DONTNEED)


def _mapped(column: Ints) -> Ints:
    with temporary_space(), TemporaryFile() as file:
        file.write(column.data)
        file.flush()
        return np.ndarray(column.shape, column.dtype, mmap.mmap(file.fileno(), 0))
