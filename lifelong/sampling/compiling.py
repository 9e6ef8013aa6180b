"""How every kernel is compiled."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, ParamSpec, TypeVar, cast

from numba import njit
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, release the GIL, and cache wherever a folder is writable."""
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Callable[P, R], njit(cache=True, **options)(function))
    except RuntimeError:  # numba's answer when it has nowhere to write
        return cast(Callable[P, R], njit(**options)(function))


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A part of a kernel. Keep it in the kernel's file, the only one that numba's cache watches."""
    return cast(Callable[P, R], njit(inline="always", error_model="numpy")(function))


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
