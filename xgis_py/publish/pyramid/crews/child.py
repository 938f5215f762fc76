"""The program that each drawing process runs. It asks for work and sends back tiles, as pickles."""

import contextlib
import functools
import os
import pickle
import queue
import sys
import threading
import warnings
from typing import IO, Any

from xgis_py.errors import XgisError, XgisWarning
from xgis_py.memory import lasting_imports

_WAITING_MESSAGES = 64


def main() -> None:
    # Whatever a driver prints goes to standard error, not among the messages.
    pipe, outbox = os.fdopen(os.dup(1), "wb"), queue.Queue[bytes](_WAITING_MESSAGES)
    os.dup2(2, 1)
    threading.Thread(target=_post, args=[outbox, pipe], name="xgis-post", daemon=True).start()

    def send(kind: str, body: object = None) -> None:
        outbox.put(pickle.dumps((kind, body)))

    def ask(kind: str) -> Any:
        send(kind)
        return pickle.load(sys.stdin.buffer)

    def pass_on(message: Warning | str, *_: Any, **__: Any) -> None:
        send("warning", message if isinstance(message, XgisWarning) else XgisWarning(str(message)))

    with lasting_imports():
        from xgis_py.publish.pyramid.press import Press

    warnings.showwarning = pass_on
    with contextlib.suppress(EOFError):  # The parent has gone.
        try:
            batches = iter(functools.partial(ask, "wants batch"), None)
            for outcome in Press(ask("wants recipe")).outcomes(it for batch in batches for it in batch):
                send("tile", outcome)
            send("finished")
        except XgisError as error:
            send("error", str(error))
    outbox.join()
    os._exit(0)  # There is nothing to save, and tidying up would keep the parent waiting.


def _post(outbox: queue.Queue[bytes], pipe: IO[bytes]) -> None:
    """A pipe holds about one tile, and drawing should not wait while the parent stores those of others."""
    with contextlib.suppress(OSError):  # The parent has gone.
        while True:
            # Each write takes the GIL from the drawing thread, so all that waits goes in one.
            messages = [outbox.get(), *(outbox.get() for _ in range(outbox.qsize()))]
            pipe.write(b"".join(messages))
            pipe.flush()
            for _ in messages:
                outbox.task_done()
    os._exit(0)


if __name__ == "__main__":
    main()
