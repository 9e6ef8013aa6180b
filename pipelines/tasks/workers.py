"""Running pure tasks side by side: in threads here, or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any, Generic, TypeAlias, TypeVar

from lifelong.errors import LifelongError
from lifelong.learners.task import Progress
from pipelines.config import JobOptions

Value = TypeVar("Value")

POLL_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Call(Generic[Value]):
    function: Callable[..., Value]
    arguments: tuple[Any, ...]
    size: int
    """Its cost beside other calls': the largest start first, and weigh most in the progress."""
    long: bool = False
    """Whether the function also takes `progress`, and the number of threads that it may use."""


@dataclass(frozen=True, eq=False)
class Done(Generic[Value]):
    value: Value | LifelongError
    seconds: float

    def sound(self) -> Value:
        if isinstance(self.value, LifelongError):
            raise self.value
        return self.value


Workers: TypeAlias = Callable[[Sequence[Call[Any]], Progress], list[Done[Any]]]
"""Runs calls, and answers in their order."""


def perform(call: Call[Value], progress: Progress | None = None, threads: int = 1) -> Done[Value]:
    """A refusal fails its own task. Any other fault is no verdict on it, and stops the wave."""
    start = time.perf_counter()
    value: Value | LifelongError
    try:
        value = call.function(*call.arguments, *((progress, threads) if call.long else ()))
    except LifelongError as error:
        value = error
    return Done(value, time.perf_counter() - start)


def open_workers(options: JobOptions) -> AbstractContextManager[Workers]:
    if options.cluster:
        from pipelines.tasks.cluster import cluster_workers

        return cluster_workers(options.cluster)
    return _thread_workers(options.threads)


@contextmanager
def _thread_workers(count: int) -> Iterator[Workers]:
    pool, stopped = ThreadPoolExecutor(count, "lifelong"), Event()

    def run(calls: Sequence[Call[Any]], progress: Progress) -> list[Done[Any]]:
        shares = dict.fromkeys(calls, 0.0)

        def report(call: Call[Any], share: float) -> None:
            if stopped.is_set():
                raise CancelledError
            shares[call] = share

        def threads(call: Call[Any]) -> int:
            return max(1, round(count * call.size / total))

        total = sum(call.size for call in calls) or 1
        futures: dict[Call[Any], Future[Done[Any]]] = {
            call: pool.submit(perform, call, partial(report, call), threads(call))
            for call in sorted(calls, key=lambda call: -call.size)
        }
        while wait(futures.values(), POLL_SECONDS).not_done:
            shares.update((call, 1) for call, future in futures.items() if future.done())
            progress(sum(call.size * share for call, share in shares.items()) / total)
        return [futures[call].result() for call in calls]

    try:
        yield run
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
