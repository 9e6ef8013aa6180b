"""Handing memory back between the stages of a job, or their peaks would add up."""

import ctypes
import gc
import sys

_LARGE_REVIEWS = 50_000


def release_memory(reviews: int) -> None:
    if reviews < _LARGE_REVIEWS:
        return
    gc.collect()
    # Python's cache of attribute names keeps one small string alive in nearly every arena.
    sys._clear_type_cache()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
