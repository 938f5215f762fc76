"""Bytes from a file, a server or a data URL."""

import copy
import json
import re
import stat
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from xgis_py.errors import LimitError, SourceError, XgisError
from xgis_py.limits import RESOURCE_BYTES, check_size
from xgis_py.sources.compression import unpack
from xgis_py.sources.headers import Headers, sort_headers
from xgis_py.sources.patience import Patience
from xgis_py.sources.urls import is_remote, origin, redact, resolve

if TYPE_CHECKING:
    from xgis_py.sources.http import Client

TIMEOUT, CACHE_BYTES = 60.0, 512 << 20
_A_YEAR = 365 * 86400
"""Seconds. Locks and sockets refuse to wait for ever."""


class Fetcher:
    """One map's access to the outside. Any thread may use it.

    `timeout` is the seconds that one picture, or else one resource, may wait for servers. `cache_bytes`
    caps the disk cache of HTTP responses, and 0 turns it off.
    """

    def __init__(
        self, timeout: float = TIMEOUT, cache_bytes: int = CACHE_BYTES, headers: Headers | None = None
    ) -> None:
        if not (isinstance(timeout, int | float) and timeout > 0):
            raise XgisError(f"timeout must be a positive number of seconds, not {timeout!r}")
        if not (isinstance(cache_bytes, int | float) and 0 <= cache_bytes < 2**63):
            raise XgisError(f"the HTTP cache's size must be 0 or more bytes, not {cache_bytes!r}")
        self.patience = Patience(min(timeout, _A_YEAR))
        self._connection = _Connection(self.patience, int(cache_bytes))
        self._source_headers, self._headers = sort_headers(headers or {})

    def get(self, url: str, limit: int = RESOURCE_BYTES) -> bytes | None:
        """The content, or None if there is none. Raises SourceError if that cannot be found out."""
        url = resolve(url, None)
        if url.startswith(("pmtiles://", "mbtiles://")):
            raise SourceError(f"{redact(url)} is an archive, which only a tiled source can read")
        if is_remote(url):
            return self._request(url, limit=limit)[0] or None
        return (_read_data_url(url) if url.startswith("data:") else _read_file(url, limit)) or None

    def require(self, url: str, limit: int = RESOURCE_BYTES) -> bytes:
        """The content of something that must be there, decompressed."""
        data = self.get(url, limit)
        if data is None:
            raise SourceError(f"{redact(url)} is missing or empty")
        return unpack(data, limit, redact(url))

    def json(self, url: str) -> Any:
        return parse_json(self.require(url), redact(url))

    def get_range(self, url: str, start: int, size: int, version: str | None) -> tuple[bytes, str]:
        """Part of a remote file, and a mark that changes when the file does.

        Cached parts are kept apart by `version`. None asks the server even if the cache is fresh.
        """
        return self._request(url, limit=size, start=start, version=version)

    def for_source(self, name: str, urls: Iterable[str]) -> "Fetcher":
        """A view of this fetcher that sends the source's headers to the hosts of `urls`, and to no other."""
        if name not in self._source_headers:
            return self
        view, hosts = copy.copy(self), map(origin, filter(is_remote, urls))
        own = {host: {**self._headers.get(host, {}), **self._source_headers[name]} for host in hosts}
        view._headers = {**self._headers, **own}
        return view

    def close(self) -> None:
        """Drop the connections. Requests that are waiting for another try give up."""
        self._connection.close()

    def _request(self, url: str, **options: Any) -> tuple[bytes, str]:
        from xgis_py.sources.http import Request

        return self._connection.client().get(Request(url, self._headers, **options))


class _Connection:
    """The HTTP client, made at first use: a map of local files never pays for its import."""

    def __init__(self, patience: Patience, cache_bytes: int) -> None:
        self._options = patience, cache_bytes
        self._client: Client | None = None
        self._closed = False
        self._lock = threading.Lock()

    def client(self) -> "Client":
        from xgis_py.sources.http import Client

        with self._lock:
            if self._closed:
                raise SourceError("the map is closed")
            self._client = self._client or Client(*self._options)
            return self._client

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._client:
                self._client.close()


def parse_json(data: bytes, what: str) -> Any:
    text = as_utf8(data, what)
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise not_json(what, text, error) from None
    except RecursionError:
        raise LimitError(f"{what} is nested too deeply") from None


def not_json(what: str, text: bytes, error: Exception) -> SourceError:
    """msgspec counts bytes, and editors count lines."""

    def place(match: re.Match[str]) -> str:
        line, start = text.count(b"\n", 0, int(match[1])) + 1, text.rfind(b"\n", 0, int(match[1]))
        return f"(line {line}, column {int(match[1]) - start})"

    cause = re.sub(r"\(byte (\d+)\)", place, str(error))
    return SourceError(f"{what} is not valid JSON: {cause}")


def as_utf8(data: bytes, what: str) -> bytes:
    """JSON text as UTF-8 with no byte-order mark."""
    encoding = json.detect_encoding(data)
    try:
        return data if encoding == "utf-8" else data.decode(encoding).encode()
    except UnicodeError as error:
        raise SourceError(f"{what} is not valid JSON: {error}") from None


def _read_file(path: str, limit: int) -> bytes | None:
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{path} is not a file")
        check_size(status.st_size, limit, path)
        return Path(path).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise SourceError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def _read_data_url(url: str) -> bytes:
    from urllib.request import urlopen

    try:
        with urlopen(url) as response:
            return bytes(response.read())
    except ValueError as error:
        raise SourceError(f"a data: URL is malformed: {error}") from None
