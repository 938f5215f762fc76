"""Drawing in child processes, which get round the GIL. They write nothing, and end when their pipes close.

They are started afresh, not by `multiprocessing`, which would run the user's script again in each.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator
from typing import IO, Any, cast

from xgis_py.api.tiling import Outcome
from xgis_py.errors import XgisError
from xgis_py.geo.blocks import Block
from xgis_py.publish.pyramid.press import Press

_WAITING_MESSAGES = 64


def draw_in_processes(
    press: Press, batches: Iterator[list[Block]], count: int
) -> Generator[Outcome, None, None]:
    """child.py is the other side of this exchange."""
    inbox: queue.Queue[tuple[_Child, str, Any]] = queue.Queue(_WAITING_MESSAGES)
    recipe, running = press.portable_recipe(), set()
    try:
        for _ in range(count):
            running.add(_Child(inbox))
        finished = set()
        while running:
            child, kind, body = inbox.get()
            match kind:
                case "tile":
                    yield body
                case "wants recipe":
                    child.send(recipe)
                case "wants batch":
                    child.send(next(batches, None))
                case "warning":
                    press.reporter.repeat(body)
                case "error":
                    raise XgisError(body)
                case "finished":
                    finished.add(child)
                case "ended":
                    running.remove(child)
                    if child not in finished:
                        raise XgisError(f"a drawing process stopped with status {body}. Run again to resume")
    finally:
        for child in running:
            child.process.kill()
        while running:
            child, kind, _ = inbox.get()
            if kind == "ended":
                running.remove(child)


class _Child:
    def __init__(self, inbox: "queue.Queue[tuple[_Child, str, Any]]") -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "xgis_py.publish.pyramid.crews.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        threading.Thread(target=self._listen, args=[inbox], name="xgis-listen", daemon=True).start()

    def send(self, message: object) -> None:
        # A child that has gone is reported by its listener.
        with contextlib.suppress(OSError, ValueError):
            pipe = cast(IO[bytes], self.process.stdin)
            pickle.dump(message, pipe)
            pipe.flush()

    def _listen(self, inbox: "queue.Queue[tuple[_Child, str, Any]]") -> None:
        try:
            with contextlib.suppress(EOFError, pickle.UnpicklingError, OSError), self.process:
                while True:
                    kind, body = pickle.load(cast(IO[bytes], self.process.stdout))
                    inbox.put((self, kind, body))
        finally:
            inbox.put((self, "ended", self.process.wait()))
