"""PMTiles version 3, from a file or by range requests."""

import functools
import os
import struct
import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.geo.tile import TileID
from xgis_py.limits import TILE_BYTES, check_size
from xgis_py.sources.compression import decompress
from xgis_py.sources.fetch import Fetcher, parse_json
from xgis_py.sources.mvt.protobuf import read_varints
from xgis_py.sources.urls import is_remote, redact
from xgis_py.table.arrays import Longs

_HEAD_BYTES = 16384  # The header and the root directory lie within these.
_HEADER = struct.Struct("<8x8Q25x5B4i9x")
_CODINGS = {0: "identity", 1: "identity", 2: "gzip", 3: "br", 4: "zstd"}
_FORMATS = {1: "pbf", 2: "png", 3: "jpg", 4: "webp", 5: "avif", 6: "mlt"}
_DEEPEST_LEAF = 4
_DIRECTORY_BYTES = 32 << 20


class _Directory(NamedTuple):
    ids: Longs
    runs: Longs  # how many ids in a row share the tile; 0 marks a leaf directory
    sizes: Longs
    offsets: Longs


class _ReplacedError(SourceError):
    """The archive is no longer the one whose header was read."""


class PMTiles:
    def __init__(self, url: str, fetcher: Fetcher) -> None:
        self._file = _RemoteFile(url, fetcher) if is_remote(url) else _LocalFile(url)
        try:
            try:
                self._edition = _Edition(self._file, "")
            except _ReplacedError:
                self._edition = _Edition(self._file, None)
        except BaseException:
            self.close()
            raise
        self.metadata = self._edition.metadata

    def read(self, tile: TileID) -> bytes | None:
        try:
            return self._edition.read(tile)
        except _ReplacedError:
            self._edition = _Edition(self._file, None)
            return self._edition.read(tile)

    def close(self) -> None:
        self._file.close()


def tile_number(tile: TileID) -> int:
    """The tile's place on the Hilbert curves of all levels, one after another."""
    z, x, y = tile
    number = ((1 << 2 * z) - 1) // 3
    for bit in reversed(range(z)):
        east, south = x >> bit & 1, y >> bit & 1
        number += ((3 * east) ^ south) << 2 * bit
        if not south:
            x, y = (~y, ~x) if east else (y, x)
    return number


class _Edition:
    """The archive as it was when its header was read."""

    def __init__(self, file: "_LocalFile | _RemoteFile", version: str | None) -> None:
        self._file, self._name = file, file.name
        self._head, self._version = file.read(0, _HEAD_BYTES, version)
        if not self._head:
            raise SourceError(f"{self._name} is missing or empty")
        if not self._head.startswith(b"PMTiles\x03") or len(self._head) < _HEADER.size:
            raise SourceError(f"{self._name} is not a PMTiles version 3 archive")
        fields = _HEADER.unpack_from(self._head)
        self._root, about, self._leaves, self._tiles = fields[:2], fields[2:4], fields[4], fields[6]
        self._coding, self._tile_coding = (_CODINGS.get(code, str(code)) for code in fields[8:10])
        self._directories: dict[tuple[int, int], _Directory] = {}
        self._directory_bytes = 0
        what = f"the metadata of {self._name}"
        stated = parse_json(self._bytes(about[0], about[1], self._coding), what) if about[1] else {}
        self.metadata: dict[str, Any] = (stated if isinstance(stated, dict) else {}) | {
            "format": _FORMATS.get(fields[10]),
            "minzoom": fields[11],
            "maxzoom": fields[12],
            "bounds": [degrees / 1e7 for degrees in fields[13:]],
        }

    def read(self, tile: TileID) -> bytes | None:
        number, span = tile_number(tile), self._root
        for _ in range(_DEEPEST_LEAF + 1):
            directory = self._directories.get(span) or self._keep(span, self._read_directory(*span))
            row = directory.ids.searchsorted(number, "right") - 1
            if row < 0:
                return None
            first, run, size, offset = (int(column[row]) for column in directory)
            if run:
                found = number < first + run
                return self._bytes(self._tiles + offset, size, self._tile_coding) if found else None
            span = self._leaves + offset, size
        raise SourceError(f"{self._name} is corrupt: its directories lead to no tile")

    def _keep(self, span: tuple[int, int], directory: _Directory) -> _Directory:
        size = 6 * directory.ids.nbytes + 1024  # two of its columns keep all four that were read
        if self._directory_bytes + size > _DIRECTORY_BYTES:
            self._directories, self._directory_bytes = {}, 0
        self._directories[span], self._directory_bytes = directory, self._directory_bytes + size
        return directory

    def _bytes(self, start: int, size: int, coding: str) -> bytes:
        check_size(size, TILE_BYTES, f"an entry of {self._name}")
        if size <= 0 or start < 0:
            raise SourceError(f"{self._name} is corrupt: an entry has no size or place")
        if start + size <= len(self._head):
            data = self._head[start : start + size]
        else:
            data, version = self._file.read(start, size, self._version)
            if version != self._version:
                raise _ReplacedError(f"{self._name} changed while it was being read, or is cut short")
            if len(data) != size:
                raise SourceError(f"{self._name} is cut short")
        return decompress(data, coding, TILE_BYTES, self._name)

    def _read_directory(self, start: int, size: int) -> _Directory:
        numbers = read_varints(self._bytes(start, size, self._coding))
        if numbers is None or not len(numbers) or len(numbers) != 1 + 4 * int(numbers[0]):
            raise SourceError(f"{self._name} is corrupt: a directory is malformed")
        steps, runs, sizes, places = numbers[1:].reshape(4, -1)
        # A place of 0 means "straight after the entry before"; any other is the offset plus 1.
        packed = sizes.cumsum() - sizes
        anchors = np.maximum.accumulate(np.where(places != 0, np.arange(len(places)), 0))
        return _Directory(steps.cumsum(), runs, sizes, places[anchors] - 1 + packed - packed[anchors])


class _LocalFile:
    def __init__(self, path: str) -> None:
        self.name = path
        self._lock = threading.Lock()
        if not Path(path).is_file():
            raise SourceError(f"{path} is missing")
        try:
            self._file = Path(path).open("rb", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise SourceError(f"cannot read {path}: {error.strerror}") from None

    def read(self, start: int, size: int, version: str | None) -> tuple[bytes, str]:
        with self._lock:
            try:
                status = os.fstat(self._file.fileno())
                self._file.seek(min(start, status.st_size))
                return self._file.read(size), f"{status.st_mtime_ns} {status.st_size}"
            except (OSError, ValueError) as error:
                raise SourceError(f"cannot read {self.name}: {error}") from None

    def close(self) -> None:
        with self._lock:
            self._file.close()


class _RemoteFile:
    def __init__(self, url: str, fetcher: Fetcher) -> None:
        self.name = redact(url)
        self.read = functools.partial(fetcher.get_range, url)

    def close(self) -> None:
        pass
