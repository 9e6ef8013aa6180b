"""How every kernel is compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from zlib import crc32

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

P = ParamSpec("P")
R = TypeVar("R")

_SHARED_SOURCE = crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Works in its caller's arrays, and so spares each process compiling numba's allocator."""
    return _compiled(function, allocates=False)


def allocating_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that may make arrays, or take a random generator."""
    return _compiled(function, allocates=True)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A part of a kernel."""
    return cast(Callable[P, R], njit(inline="always", error_model="numpy")(function))


def _compiled(function: Callable[P, R], allocates: bool) -> Callable[P, R]:
    """Compile on first call, release the GIL, and cache wherever a folder is writable."""
    compiled = njit(nogil=True, error_model="numpy", _nrt=allocates)(function)
    with suppress(RuntimeError):  # numba's answer when it has nowhere to write
        compiled._cache = _Cache(function, allocates)
    return cast(Callable[P, R], compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first loads its whole compiler, and SciPy: a fifth of an ordinary ingest."""
        if self._allocates:
            rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba watches only a kernel's own file, but kernels share the parts in this folder."""
        return *super()._index_key(signature, codegen), _SHARED_SOURCE


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause when one of our kernels is not in the cache."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("lifelong."):
            _announce_once()

    def on_end(self, compiling: Any) -> None:
        pass


@cache
def _announce_once() -> None:
    logging.getLogger("lifelong").info("Compiling the sampler, which takes a few seconds once")


event.register("numba:compile", _Announcer())
