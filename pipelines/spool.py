"""Long lists kept in a temporary file, so that a large export need not fit in memory."""

import os
import pickle
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary, finalize

from lifelong.errors import LifelongError

Item = TypeVar("Item")

BATCH = 2048
_IN_MEMORY_BYTES = 8 << 20


@contextmanager
def temporary_space() -> Iterator[None]:
    """Blame a full or unwritable temporary folder, rather than the file being read."""
    try:
        yield
    except OSError as error:
        cause = f"cannot write to the temporary folder: {error.strerror}"
        raise LifelongError(f"{cause}; set TMPDIR to another") from None


class _Scratch:
    """A nameless file that only its owner can read. It goes with the last spool that uses it."""

    def __init__(self) -> None:
        self._file, self._lock = SpooledTemporaryFile(_IN_MEMORY_BYTES), Lock()  # noqa: SIM115
        finalize(self, self._file.close)

    def write(self, items: list[Any]) -> int:
        """Returns where they lie."""
        with temporary_space(), self._lock:
            place = self._file.seek(0, os.SEEK_END)
            pickle.dump(items, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        return place

    def read(self, place: int) -> list[Any]:
        with self._lock:
            self._file.seek(place)
            items: list[Any] = pickle.load(self._file)
        return items


_in_use: WeakValueDictionary[int, _Scratch] = WeakValueDictionary()
"""One for each process, since an inbox can hold more exports than there can be open files."""


class Spool(Sequence[Item]):
    """A list that only grows, and that is quick to read from the start but slow to index."""

    def __init__(self, items: Iterable[Item] = (), batch: int = BATCH) -> None:
        self._scratch = _in_use.setdefault(os.getpid(), _Scratch())
        self._batch = batch
        self._places, self._starts = array("q"), array("q", [0])
        self.extend(items)

    def extend(self, items: Iterable[Item]) -> None:
        if isinstance(items, Spool):  # batches never change, so they can be shared
            self._starts.extend([len(self) + start for start in items._starts[1:]])
            self._places.extend(items._places)
            return
        items = iter(items)
        while batch := list(islice(items, self._batch)):
            self._places.append(self._scratch.write(batch))
            self._starts.append(len(self) + len(batch))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(map(self._scratch.read, self._places))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(islice(self, *index.indices(len(self))))
        index = range(len(self))[index]
        number = bisect_right(self._starts, index) - 1
        return self._scratch.read(self._places[number])[index - self._starts[number]]
