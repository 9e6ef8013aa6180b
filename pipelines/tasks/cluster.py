"""Tasks on a Dask cluster. Arrays go out and come back, so workers need no database or disk."""

import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from lifelong.errors import LifelongError
from lifelong.learners.task import Progress
from pipelines.tasks.workers import POLL_SECONDS, Call, Done, Workers, perform

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise LifelongError("a cluster needs an extra: pip install '.[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LifelongError(f"cannot reach the cluster: {error}") from None
    with client:
        yield partial(_run, client)


def _run(client: Any, calls: Sequence[Call[Any]], progress: Progress) -> list[Done[Any]]:
    from distributed import KilledWorker

    # Submitted whole, not scattered: the scheduler can then redo what a dead worker held.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        futures = [
            client.submit(partial(perform, call), key=None, pure=False, priority=call.size)
            for call in calls
        ]
    try:
        while (done := sum(future.done() for future in futures)) < len(futures):
            client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
            progress(done / len(futures))
            time.sleep(POLL_SECONDS)
        return list(client.gather(futures))
    except (OSError, CancelledError, KilledWorker, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise LifelongError(f"the cluster failed, and this wave was not stored: {cause}") from None
