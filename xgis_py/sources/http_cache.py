"""HTTP responses kept on disk, one file each, shared among processes without locks."""

import contextlib
import email.utils
import hashlib
import os
import re
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec

_BLOCK = 4096


class Entry(msgspec.Struct, frozen=True):
    """A response's body, and what is needed to tell whether it still holds."""

    body: bytes
    expires: float = 0.0  # seconds since 1970
    etag: str = ""
    modified: str = ""
    total: str = ""  # the size of the file that a range is from
    lifetime: float = 0.0
    storable: bool = False

    @staticmethod
    def of(body: bytes, headers: Mapping[str, str]) -> "Entry":
        total = headers.get("Content-Range", "").rpartition("/")[2]
        return Entry(body, 0, headers.get("ETag", ""), headers.get("Last-Modified", ""), total).renewed(
            headers
        )

    def renewed(self, headers: Mapping[str, str]) -> "Entry":
        """This entry, after a response with `headers` has vouched for it."""
        control, lifetime = headers.get("Cache-Control", "").lower(), self.lifetime
        if "no-cache" in control:
            lifetime = 0
        elif max_age := re.search(r'\bmax-age="?(\d+)', control):
            lifetime = float(max_age[1])
        elif "Expires" in headers:
            lifetime = seconds_until(headers["Expires"])
        left = lifetime - seconds_until(headers.get("Age", ""))
        useful = left > 0 or bool(self.etag or self.modified)
        storable = useful and "no-store" not in control and headers.get("Vary") != "*"
        return msgspec.structs.replace(self, expires=time.time() + left, lifetime=lifetime, storable=storable)

    @property
    def version(self) -> str:
        return f"{self.etag or self.modified} {self.total}"

    def conditions(self) -> dict[str, str]:
        """The request headers that let a server answer "not modified"."""
        if self.etag:
            return {"If-None-Match": self.etag}
        return {"If-Modified-Since": self.modified} if self.modified else {}


def seconds_until(header: str) -> float:
    """A header that holds seconds or a date, as seconds from now. 0 if it holds neither."""
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        return email.utils.parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0


class DiskCache:
    """Drops what was used longest ago to stay near `capacity` bytes. A folder that fails just misses."""

    def __init__(self, folder: Path, capacity: int) -> None:
        self._folder, self._capacity = folder, capacity
        self._room = 0  # bytes that may be written before the folder is measured again

    def get(self, key: str) -> Entry | None:
        if not self._capacity:
            return None
        path = self._path(key)
        try:
            entry = msgspec.msgpack.decode(path.read_bytes(), type=Entry)
            os.utime(path)
        except (OSError, msgspec.DecodeError, UnicodeError):
            return None
        return entry

    def put(self, key: str, entry: Entry) -> None:
        if not self._capacity:
            return
        with contextlib.suppress(OSError):
            if not entry.storable or len(entry.body) > self._capacity // 8:
                self._path(key).unlink()
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                self._room -= max(file.write(msgspec.msgpack.encode(entry)), _BLOCK)
            Path(file.name).replace(self._path(key))
            if self._room < 0:
                self._trim()

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(key.encode()).hexdigest()

    def _trim(self) -> None:
        self._room = self._capacity // 8
        files = []
        for file in os.scandir(self._folder):
            with contextlib.suppress(OSError):  # Another process may be trimming too.
                files.append((file.stat().st_mtime, max(file.stat().st_size, _BLOCK), file.path))
        total = self._room
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > self._capacity:
                Path(path).unlink(missing_ok=True)
