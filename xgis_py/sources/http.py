"""GET as tile providers expect it: identified, limited per host, cached, and retried with patience."""

import contextlib
import contextvars
import functools
import importlib.metadata
import logging
import random
import socket
import threading
import time
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple

import httpx2

from xgis_py.errors import SourceError
from xgis_py.limits import check_size
from xgis_py.paths import cache_folder
from xgis_py.sources.compression import decompress
from xgis_py.sources.headers import Headers
from xgis_py.sources.http_cache import DiskCache, Entry, seconds_until
from xgis_py.sources.patience import Patience
from xgis_py.sources.urls import origin, redact

TRIES = 4
FIRST_PAUSE = 0.25
"""Seconds before the second try. Each later pause is twice as long."""
STALL_SECONDS = 15.0
CONNECTIONS_PER_HOST = 6
REDIRECTS = 10

# httpx2 logs each URL with its query. Other users of it in this process keep their log lines.
_requesting = contextvars.ContextVar("requesting", default=False)
logging.getLogger("httpx2").addFilter(lambda _: not _requesting.get())


class Request(NamedTuple):
    url: str
    headers: Headers  # by the origin that may see them
    limit: int  # bytes; for a range, its size
    start: int | None = None  # of a range
    version: str | None = ""  # see Fetcher.get_range


class _PassingError(Exception):
    """A failure that may be over by the next try, which should be at least `wait` seconds away."""

    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = wait


class Client:
    def __init__(self, patience: Patience, cache_bytes: int) -> None:
        self._patience = patience
        self._cache = DiskCache(cache_folder() / "http", cache_bytes)
        try:
            self._pool = httpx2.Client(headers={"User-Agent": _user_agent()})
        except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
            reason = type(error).__name__  # Its text may have the proxy's password.
            raise SourceError(f"the environment's proxy or certificate settings fail: {reason}") from None
        self._slots: dict[str, threading.Semaphore] = {}
        self._closed = threading.Event()
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._sockets_lock = threading.Lock()

    def get(self, request: Request) -> tuple[bytes, str]:
        """The body, which is empty if the resource is absent, and the resource's version."""
        key = repr(request._replace(version=request.version or ""))
        cached = self._cache.get(key)
        if cached and request.version is not None and cached.expires > time.time():
            return cached.body, cached.version
        with self._patience.request() as deadline:
            entry = self._persist(request, cached, deadline)
        self._cache.put(key, entry)
        return entry.body, entry.version

    def _persist(self, request: Request, cached: Entry | None, deadline: float) -> Entry:
        for tries in range(1, TRIES + 1):
            try:
                return self._try(request, cached, deadline)
            except _PassingError as error:
                reason = str(error)
                pause = max(error.wait, FIRST_PAUSE * 2 ** (tries - 1) * random.uniform(0.8, 1.2))
                if tries == TRIES or time.monotonic() + pause > deadline or self._closed.wait(pause):
                    break
        if time.monotonic() >= deadline:
            reason += f", with the map's timeout of {self._patience.seconds:g} s used up"
        raise SourceError(f"{redact(request.url)}: {reason} ({tries} {'try' if tries == 1 else 'tries'})")

    def close(self) -> None:
        self._closed.set()
        self._hang_up()
        self._pool.close()

    def _hang_up(self) -> None:
        """Closing a socket does not wake a thread that is reading from it. Shutting it down does."""
        with self._sockets_lock:
            for it in self._sockets:
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(it, socket.SHUT_RDWR)  # under any TLS, whose state is the reader's

    def _note_socket(self, step: str, info: Mapping[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._sockets_lock:
                self._sockets.add(info["return_value"].get_extra_info("socket"))
            if self._closed.is_set():
                self._hang_up()

    def _try(self, request: Request, cached: Entry | None, deadline: float) -> Entry:
        quiet = _requesting.set(True)
        try:
            url = httpx2.URL(request.url)
            for _ in range(REDIRECTS):
                outcome = self._exchange(url, request, cached, deadline)
                if isinstance(outcome, Entry):
                    return outcome
                url = outcome
            raise SourceError(f"{redact(request.url)} redirects too many times")
        except httpx2.TimeoutException:
            raise _PassingError("timed out") from None
        except (httpx2.NetworkError, httpx2.RemoteProtocolError, httpx2.ProxyError) as error:
            raise _PassingError(f"the connection failed: {error}") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            # The library's own text may quote a header or the query.
            raise SourceError(f"{redact(request.url)}: bad URL or header ({type(error).__name__})") from None
        except RuntimeError:
            if self._closed.is_set():
                raise SourceError("the map is closed") from None
            raise
        finally:
            _requesting.reset(quiet)

    def _exchange(
        self, url: httpx2.URL, request: Request, cached: Entry | None, deadline: float
    ) -> Entry | httpx2.URL:
        """One request and its response: the result, or where to ask next."""
        headers = {"Accept-Encoding": "gzip"} | (cached.conditions() if cached else {})
        if request.start is not None:
            last = request.start + request.limit - 1
            headers |= {"Range": f"bytes={request.start}-{last}", "Accept-Encoding": "identity"}
        host = origin(str(url))
        headers |= request.headers.get(host, {})
        slots = self._slots.setdefault(host, threading.Semaphore(CONNECTIONS_PER_HOST))
        if (left := deadline - time.monotonic()) <= 0 or not slots.acquire(timeout=left):
            raise _PassingError("timed out")
        try:
            timeout = min(max(deadline - time.monotonic(), 0.001), STALL_SECONDS)
            trace = {"trace": self._note_socket}
            with self._pool.stream(
                "GET", url, headers=headers, timeout=timeout, extensions=trace
            ) as response:
                if response.has_redirect_location:
                    return url.join(response.headers["Location"])
                if response.status_code == 304 and cached:
                    response.read()
                    return cached.renewed(response.headers)
                return _receive(response, request, deadline)
        finally:
            slots.release()


def _receive(response: httpx2.Response, request: Request, deadline: float) -> Entry:
    status, what = response.status_code, redact(request.url)
    reason = f"HTTP {status} {httpx2.codes.get_reason_phrase(status)}".strip()
    if status in (408, 429) or status >= 500:
        raise _PassingError(reason, seconds_until(response.headers.get("Retry-After", "")))
    if status == 416 and request.start is not None:  # The file has shrunk since its index was read.
        return Entry(b"")
    if status not in (200, 204, 206, 404, 410):
        raise SourceError(f"{what}: {reason}")

    ignores_range = request.start is not None and status == 200
    chunks, size = [], 0
    for chunk in response.iter_raw():  # Even an error page is read, or the connection would be dropped.
        chunks.append(chunk)
        size += len(chunk)
        if size > request.limit and status >= 400:
            break
        if ignores_range and (request.start or size > request.limit):
            raise SourceError(f"{what}: the server does not answer range requests, which PMTiles needs")
        check_size(size, request.limit, what)
        if time.monotonic() > deadline:
            raise _PassingError("timed out")
    if status >= 400 or not size:
        return Entry(b"")
    coding = response.headers.get("Content-Encoding", "identity").lower()
    return Entry.of(decompress(b"".join(chunks), coding, request.limit, what), response.headers)


@functools.cache
def _user_agent() -> str:
    return f"xgis/{importlib.metadata.version('xgis-py')} (map renderer)"
