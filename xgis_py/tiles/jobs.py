"""Work that a frame needs done before it can be drawn whole."""

import os
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, NamedTuple

from xgis_py.errors import Reporter, XgisError
from xgis_py.memory import keep_freed_memory

NETWORK_THREADS = 8


class Job(NamedTuple):
    """`work` runs on any thread and touches no GPU. `finish` takes its result on the drawing thread."""

    work: Callable[[], Any]
    finish: Callable[[Any], None]
    remote: bool = False
    """Whether it may spend its time waiting for a server, and so needs no core of its own."""
    replaces: bool = False
    """Whether its result makes other jobs' out of date."""


Jobs = Mapping[Hashable, Job]
"""Keyed by what each makes, so that the same thing is not made twice.

A view runs those whose key is a tuple with a TileID in it nearest first, after all others.
"""


class Workers:
    """The threads of one map. They start when first needed."""

    def __init__(self) -> None:
        keep_freed_memory()
        # Python's own share of the work holds the GIL, so more threads than this only queue for it.
        self._local = ThreadPoolExecutor(min(os.cpu_count() or 1, 4), "xgis-layout")
        self._remote = ThreadPoolExecutor(NETWORK_THREADS, "xgis-fetch")

    def complete(self, jobs: Jobs, reporter: Reporter) -> None:
        """Run all of `jobs` to their end. One that fails is reported, and left unfinished."""
        if len(jobs) == 1:
            (job,) = jobs.values()
            return _finish(job, job.work, reporter)
        futures = {
            (self._remote if job.remote else self._local).submit(job.work): job for job in jobs.values()
        }
        try:
            for future in as_completed(list(futures)):
                _finish(futures.pop(future), future.result, reporter)
        finally:
            for future in futures:
                future.cancel()

    def close(self) -> None:
        for pool in (self._local, self._remote):
            pool.shutdown(cancel_futures=True)


def _finish(job: Job, result: Callable[[], Any], reporter: Reporter) -> None:
    try:
        job.finish(result())
    except XgisError as error:
        reporter.error(error)
