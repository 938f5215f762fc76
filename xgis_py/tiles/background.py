"""Running jobs without waiting for them, for a view."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.live import Cancelled, make_way, work_in_background
from xgis_py.tiles.jobs import NETWORK_THREADS, Job, Jobs

LAYOUT_THREADS = 2
FIRST_RETRY, LONGEST_RETRY = 1.0, 60.0
"""Seconds until a failed job is tried again. Each pause is twice the one before."""
_UPLOAD_SECONDS = 0.004
"""A frame takes in no more results once it has spent this long on them."""


class _State(Enum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    CANCELLED = auto()


@dataclass(eq=False)
class _Task:
    job: Job
    tile: TileID | None
    frame: int
    """The one that first asked for it."""
    state: _State = _State.WAITING
    result: Any = None
    failures: int = 0
    not_before: float = 0

    def is_cancelled(self) -> bool:
        return self.state is _State.CANCELLED


class Background:
    """Each frame calls `finish`, then `want`. `wake` is called, on any thread, when there is news."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._tasks: dict[Hashable, _Task] = {}
        self._errors: list[Exception] = []
        self._threads: dict[bool, list[threading.Thread]] = {False: [], True: []}  # by `Job.remote`
        self._changed = threading.Condition()
        self._center, self._frame, self._closed = (0.0, 0.0), 0, False

    @property
    def is_loading(self) -> bool:
        """Whether anything is still to come, apart from what has failed."""
        return any(not it.failures or it.state is _State.DONE for it in self._tasks.values())

    def want(self, jobs: Jobs, camera: Camera) -> None:
        """Start those of `jobs` that are new, and cancel all others."""
        with self._changed:
            self._center, self._frame = camera.world_center, self._frame + 1
            for key in self._tasks.keys() - jobs.keys():
                self._tasks.pop(key).state = _State.CANCELLED
            for key, job in jobs.items():
                if (task := self._tasks.get(key)) is None:
                    parts = key if isinstance(key, tuple) else ()
                    tile = next((it for it in parts if isinstance(it, TileID)), None)
                    self._tasks[key] = _Task(job, tile, self._frame)
                    self._hire(job.remote)
                    self._changed.notify_all()
                elif task.state is _State.WAITING:
                    task.job = job

    def finish(self) -> None:
        """Take in results, nearest first, for as long as a frame can spare."""
        deadline = time.perf_counter() + _UPLOAD_SECONDS
        done = [(key, task) for key, task in self._tasks.items() if task.state is _State.DONE]
        for key, task in sorted(done, key=lambda it: (it[1].job.replaces, self._distance(it[1]))):
            if task.job.replaces and self._overtakes(task):
                continue
            if task.tile and time.perf_counter() > deadline:
                self._wake()
                continue
            try:
                task.job.finish(task.result)
            except XgisError as error:
                self._fail(task, error)
            else:
                with self._changed:
                    del self._tasks[key]

    def take_errors(self) -> list[Exception]:
        with self._changed:
            errors, self._errors = self._errors, []
        return errors

    def interrupt(self) -> None:
        """Cancel all jobs, as another picture may evict what they would fill. The next frame asks again."""
        with self._changed:
            if self._tasks:
                self._wake()
            while self._tasks:
                self._tasks.popitem()[1].state = _State.CANCELLED

    def close(self) -> None:
        """The threads end as soon as they can. `join` waits for that."""
        with self._changed:
            self._closed = True
            self.interrupt()
            self._changed.notify_all()

    def join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in (*self._threads[False], *self._threads[True]):
            thread.join(max(deadline - time.monotonic(), 0))

    def _overtakes(self, task: _Task) -> bool:
        """Data that changes faster than it is laid out would never show, if each version ousted the last."""
        return any(
            it.tile and it.frame <= task.frame and not it.failures and not it.job.remote
            for it in self._tasks.values()
        )

    def _distance(self, task: _Task) -> float:
        """From the view's centre, in world units. What is not a tile comes before them all."""
        if task.tile is None:
            return -1
        (z, x, y), (center_x, center_y) = task.tile, self._center
        return math.hypot(math.remainder((x + 0.5) / 2**z - center_x, 1), (y + 0.5) / 2**z - center_y)

    def _hire(self, remote: bool) -> None:
        if len(self._threads[remote]) < (NETWORK_THREADS if remote else LAYOUT_THREADS):
            # A daemon, so that a program which never closes its view can still end.
            thread = threading.Thread(target=self._serve, args=(remote,), name="xgis-view", daemon=True)
            self._threads[remote].append(thread)
            thread.start()

    def _serve(self, remote: bool) -> None:
        while task := self._next(remote):
            with contextlib.suppress(Cancelled):
                self._run(task)

    def _next(self, remote: bool) -> _Task | None:
        with self._changed:
            while not self._closed:
                tasks, now = self._tasks.values(), time.monotonic()
                waiting = [it for it in tasks if it.state is _State.WAITING and it.job.remote == remote]
                if due := [it for it in waiting if it.not_before <= now]:
                    task = min(due, key=lambda it: (it.failures, self._distance(it)))
                    task.state = _State.RUNNING
                    return task
                self._changed.wait(min((it.not_before - now for it in waiting), default=None))
        return None

    def _run(self, task: _Task) -> None:
        work_in_background(task.is_cancelled)
        make_way()
        try:
            result = task.job.work()
        except Exception as error:
            self._fail(task, error)
            return
        with self._changed:
            if not task.is_cancelled():
                task.state, task.result = _State.DONE, result
                self._wake()

    def _fail(self, task: _Task, error: Exception) -> None:
        with self._changed:
            if not task.is_cancelled():
                pause = min(FIRST_RETRY * 2 ** min(task.failures, 16), LONGEST_RETRY)
                task.state, task.result, task.not_before = _State.WAITING, None, time.monotonic() + pause
                task.failures += 1
                self._errors.append(error)
                self._changed.notify_all()
                self._wake()
