"""The program that each drawing process runs. It asks for work and sends back tiles, as pickles."""

import contextlib
import functools
import os
import pickle
import sys
import threading
import warnings
from typing import Any

from xgis_py.errors import XgisError, XgisWarning


def main() -> None:
    # Whatever a driver prints goes to standard error, not among the messages.
    pipe, lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def send(kind: str, body: object = None) -> None:
        with lock:
            pickle.dump((kind, body), pipe)
            pipe.flush()

    def ask(kind: str) -> Any:
        send(kind)
        return pickle.load(sys.stdin.buffer)

    def pass_on(message: Warning | str, *_: Any, **__: Any) -> None:
        send("warning", message if isinstance(message, XgisWarning) else XgisWarning(str(message)))

    from xgis_py.publish.pyramid.press import Press

    warnings.showwarning = pass_on
    with contextlib.suppress(BrokenPipeError, EOFError):  # The parent has gone.
        try:
            batches = iter(functools.partial(ask, "wants batch"), None)
            for outcome in Press(ask("wants recipe")).outcomes(it for batch in batches for it in batch):
                send("tile", outcome)
            send("finished")
        except XgisError as error:
            send("error", str(error))
    os._exit(0)  # There is nothing to save, and tidying up would keep the parent waiting.


if __name__ == "__main__":
    main()
