"""How long a picture waits for servers."""

import contextlib
import threading
import time
from collections.abc import Iterator


class Patience:
    """A clock that runs only while some request is under way, so that slow layout is not blamed on a server.

    The requests of one picture share `seconds`. At other times, as in a view, each has them to itself.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._left: float | None = None  # of the picture's time, when the clock last stopped
        self._requests, self._since = 0, 0.0
        self._lock = threading.Lock()

    def start_picture(self) -> None:
        with self._lock:
            self._left, self._since = self.seconds, time.monotonic()

    def end_picture(self) -> None:
        with self._lock:
            self._left = None

    @contextlib.contextmanager
    def request(self) -> Iterator[float]:
        """Gives the request's deadline, by `time.monotonic`."""
        with self._lock:
            now = time.monotonic()
            self._since = self._since if self._requests else now
            self._requests += 1
            deadline = now + self.seconds if self._left is None else self._since + self._left
        try:
            yield deadline
        finally:
            with self._lock:
                self._requests -= 1
                if not self._requests and self._left is not None:
                    self._left -= time.monotonic() - self._since
