"""Work that a frame needs done before it can be drawn whole.

Layout is hundreds of short calls into numpy and kernels. Threads would swap the GIL at each, which costs more
than the call. So the drawing thread lays out, and helpers take only the long calls.
"""

import contextlib
import functools
import os
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from xgis_py.errors import Reporter, XgisError
from xgis_py.memory import keep_freed_memory

NETWORK_THREADS = 8
HELPERS = min(os.cpu_count() or 1, 4)
_JOBS_AHEAD = 2 * HELPERS
"""A job is finished this many jobs late, by when the helpers have done their part of it."""

Result = TypeVar("Result")
Loads = Mapping[Hashable, Callable[[], object]]
_helpers: ContextVar[ThreadPoolExecutor | None] = ContextVar("helpers", default=None)


class Job(NamedTuple):
    """`work` runs on any thread and touches no GPU. `finish` takes its result on the drawing thread."""

    work: Callable[[], Any]
    finish: Callable[[Any], None]
    remote: bool = False
    """Whether it may spend its time waiting for a server, and so needs no core of its own."""
    replaces: bool = False
    """Whether its result makes other jobs' out of date."""
    loads: Loads | None = None
    """Only layout has them: calls that load its tiles ahead of `work`. Other jobs go to a helper whole."""


Jobs = Mapping[Hashable, Job]
"""Keyed by what each makes, so that the same thing is not made twice.

A view runs those whose key is a tuple with a TileID in it nearest first, after all others.
"""


class Workers:
    """The threads of one map. They start when first needed."""

    def __init__(self) -> None:
        keep_freed_memory()
        self.helpers = ThreadPoolExecutor(HELPERS, "xgis-help")
        """For long calls that hold no GIL."""
        self._remote = ThreadPoolExecutor(NETWORK_THREADS, "xgis-fetch")

    def complete(self, jobs: Jobs, reporter: Reporter) -> None:
        """Run all of `jobs` to their end. One that fails is reported, and left unfinished."""
        own, futures = [], {}
        for job in jobs.values():
            if len(jobs) > 1 and (job.remote or job.loads is None):
                futures[(self._remote if job.remote else self.helpers).submit(job.work)] = job
            else:
                own.append(job)
        # The first tile is needed at once. A load that fails does so again in its job, which reports it.
        loads = {key: load for job in own for key, load in (job.loads or {}).items()}
        ahead = [self.helpers.submit(load) for load in list(loads.values())[1:]]
        token = _helpers.set(self.helpers)
        try:
            _run_here(own, reporter)
            for future in as_completed(list(futures)):
                with _reporting(reporter):
                    futures.pop(future).finish(future.result())
        finally:
            _helpers.reset(token)
            for future in (*futures, *ahead):
                future.cancel()

    def close(self) -> None:
        for pool in (self.helpers, self._remote):
            pool.shutdown(cancel_futures=True)


def meanwhile(call: Callable[[], Result], is_long: bool) -> Callable[[], Result]:
    """Start a job's call that holds no GIL, on a helper if it is long. What this returns waits for it."""
    if not (is_long and (helpers := _helpers.get())):
        result = call()
        return lambda: result
    future = helpers.submit(call)
    return lambda: call() if future.cancel() else future.result()


def _run_here(jobs: list[Job], reporter: Reporter) -> None:
    unfinished: deque[Callable[[], None]] = deque()

    def finish_all_but(count: int) -> None:
        while len(unfinished) > count:
            with _reporting(reporter):
                unfinished.popleft()()

    for job in jobs:
        with _reporting(reporter):
            unfinished.append(functools.partial(job.finish, job.work()))
        finish_all_but(_JOBS_AHEAD)
    finish_all_but(0)


@contextlib.contextmanager
def _reporting(reporter: Reporter) -> Iterator[None]:
    try:
        yield
    except XgisError as error:
        reporter.error(error)
