"""How every kernel is compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from numba import njit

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
