"""Drawing on a Dask cluster. Tiles come back to the client, which alone writes the output."""

import contextlib
import functools
import hashlib
import itertools
import socket
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING, Any

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker

from xgis_py.api.tiling import Outcome
from xgis_py.errors import XgisError, XgisWarning
from xgis_py.geo.blocks import Block
from xgis_py.publish.pyramid.crews.batches import in_batches
from xgis_py.publish.pyramid.press import Press, Recipe

if TYPE_CHECKING:
    from xgis_py.publish.pyramid.crews.choose import Crew

_TASKS_EACH = 3
"""For each worker at any time: enough to hide the network, and few enough to bound memory."""


class _Resident(WorkerPlugin):  # type: ignore[misc]
    """A worker's one renderer for the run. Dask gives a copy to every worker, late joiners included."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()
        self._press: Press | None = None

    def press(self) -> Press:
        with self._lock:
            self._press = self._press or Press(self._recipe)
            return self._press

    def teardown(self, worker: Any) -> None:
        if self._press:
            self._press.close()


@contextlib.contextmanager
def cluster_crew(press: Press, client: Any, job: str) -> Iterator["Crew"]:
    """`client` is a Client, which is left open, or a scheduler's address."""
    with contextlib.ExitStack() as stack:
        if isinstance(client, str):
            try:
                client = stack.enter_context(Client(client, set_as_default=False))
            except (OSError, ValueError) as error:
                raise XgisError(f"cannot reach the Dask scheduler at {client}: {error}") from None
        # The same name again replaces what a killed run left on the workers.
        name = hashlib.sha256(repr((socket.gethostname(), job)).encode()).hexdigest()[:16]
        yield functools.partial(_draw, press, client, f"xgis-{name}")


def _draw(
    press: Press, client: Client, name: str, blocks: Iterator[Block], tiles: int
) -> Generator[Outcome, None, None]:
    tasks: dict[Any, list[Block]] = {}
    try:
        client.register_plugin(_Resident(press.portable_recipe()), name=name)
        workers = max(len(client.nthreads()), 1)
        batches = in_batches(blocks, tiles, workers)
        finished = as_completed(loop=client.loop)
        while True:
            for batch in itertools.islice(batches, max(_TASKS_EACH * workers - len(tasks), 0)):
                task = client.submit(_draw_batch, name, batch, pure=False)
                tasks[task] = batch
                finished.add(task)
            if not tasks:
                return
            task = next(finished)
            yield from _result(task, tasks[task], press)
            del tasks[task]
            task.release()
            workers = max(len(client.nthreads()), 1)
    except (OSError, CancelledError) as error:
        raise XgisError(f"lost the Dask cluster ({error}). Run again to resume") from None
    finally:
        if client.status == "running":
            with contextlib.suppress(OSError, ValueError):
                client.cancel(list(tasks))
                client.unregister_worker_plugin(name)


def _result(task: Any, batch: list[Block], press: Press) -> list[Outcome]:
    """Dask gives a lost worker's tasks to others, and gives up on one that several have died with."""
    try:
        outcomes, warnings = task.result()
    except KilledWorker:
        error = XgisError("every Dask worker that tried to draw it died")
        return [(tile, error) for block in batch for tile in block.tiles]
    except XgisError as error:
        raise XgisError(f"on a Dask worker: {error}") from None
    for warning in warnings:
        press.reporter.repeat(warning)
    return list(outcomes)


def _draw_batch(name: str, batch: list[Block]) -> tuple[list[Outcome], list[XgisWarning]]:
    press = get_worker().plugins[name].press()
    return list(press.outcomes(batch)), list(press.reporter.said.values())
