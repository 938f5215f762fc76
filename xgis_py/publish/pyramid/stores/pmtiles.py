"""PMTiles version 3, written in one pass so that it needs no second copy on disk.

The file is 16 KiB kept for the header and root directory, the tiles in the order in which they were drawn,
the metadata, and the leaf directories. Directories are streamed from the index.
"""

import contextlib
import gzip
import itertools
import os
import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.publish.pyramid.stores.archive import ArchiveStore
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.tilesets.pmtiles import PMTiles, tile_number

_HEAD_BYTES = 16384
_HEADER = struct.Struct("<8s11Q6B4iB2i")
_UNCLUSTERED, _PLAIN, _GZIP = 0, 1, 2
_TILE_TYPES = {"png": 2, "jpg": 3, "webp": 4}
_LONGEST_RUN = 2**32 - 1
# As many entries as fit the head even if gzip gains nothing: at most 24 bytes each, or 13 for a leaf.
_ROOT_TILES, _ROOT_LEAVES = 600, 1200
_LEAF_ENTRIES = 4096


class _Entry(NamedTuple):
    number: int
    run: int
    """How many tiles in a row share the bytes. 0 marks a leaf directory."""
    start: int
    size: int


class PMTilesStore(ArchiveStore):
    archive_name, index_name = "tiles.pmtiles", "index.sqlite"
    schema = """
        create table if not exists contents (digest blob primary key, start integer, size integer)
            without rowid;
        create table if not exists tiles (number integer primary key, start integer, size integer);
    """

    def count(self) -> int:
        return self._number("select count(*) from tiles")

    def has(self, tile: TileID) -> bool:
        return bool(self._number("select count(*) from tiles where number = ?", tile_number(tile)))

    def _attach(self) -> None:
        self._archive.touch()
        self._file = self._open.enter_context(self._archive.open("r+b"))
        self._size = self._number("select coalesce(max(start + size), 0) from contents")
        if self._size and self._archive.stat().st_size < _HEAD_BYTES + self._size:
            raise XgisError(f"{self._archive} has been cut short. Delete {self.work} to start again")
        self._file.truncate(self._file.seek(_HEAD_BYTES + self._size))

    def _insert(self, tile: TileID, digest: bytes, data: bytes) -> None:
        place = self._db.execute("select start, size from contents where digest = ?", [digest]).fetchone()
        if place is None:
            place = self._size, len(data)
            self._file.write(data)
            self._file.flush()
            self._size += len(data)
            self._db.execute("insert into contents values (?, ?, ?)", (digest, *place))
        self._db.execute("insert into tiles values (?, ?, ?)", (tile_number(tile), *place))

    def _commit(self) -> None:
        os.fsync(self._file)  # The index must never be ahead of the tiles.
        super()._commit()

    def _seal(self, metadata: dict[str, Any]) -> None:
        self._commit()
        about = gzip.compress(msgspec.json.encode(metadata), mtime=0)
        self._file.write(about)
        entries = sum(1 for _ in self._entries())
        root = list(self._entries() if entries <= _ROOT_TILES else self._write_leaves(entries))
        directory, tiles_end = _directory(root), _HEAD_BYTES + self._size
        header = _HEADER.pack(
            b"PMTiles\x03",
            *(_HEADER.size, len(directory)),
            *(tiles_end, len(about)),
            *(tiles_end + len(about), sum(entry.size for entry in root if not entry.run)),
            *(_HEAD_BYTES, self._size),
            *(self.count(), entries, self._number("select count(*) from contents")),
            *(_UNCLUSTERED, _GZIP, _PLAIN, _TILE_TYPES[metadata["format"]]),
            *(metadata["minzoom"], metadata["maxzoom"]),
            *(round(degrees * 1e7) for degrees in metadata["bounds"]),
            metadata["center"][2],
            *(round(degrees * 1e7) for degrees in metadata["center"][:2]),
        )
        self._file.seek(0)
        self._file.write((header + directory).ljust(_HEAD_BYTES, b"\0"))
        self._file.flush()

    def _entries(self) -> Iterator[_Entry]:
        last = None
        for number, start, size in self._db.execute("select * from tiles order by number"):
            if last and (last.start, last.number + last.run) == (start, number) and last.run < _LONGEST_RUN:
                last = _Entry(last.number, last.run + 1, start, size)
                continue
            if last:
                yield last
            last = _Entry(number, 1, start, size)
        if last:
            yield last

    def _write_leaves(self, count: int) -> Iterator[_Entry]:
        entries, start = self._entries(), 0
        while leaf := list(itertools.islice(entries, max(_LEAF_ENTRIES, -(-count // _ROOT_LEAVES)))):
            size = self._file.write(_directory(leaf))
            yield _Entry(leaf[0].number, 0, start, size)
            start += size

    def _number(self, query: str, *values: int) -> int:
        return int(self._db.execute(query, values).fetchone()[0])

    def _read_record(self) -> Any:
        with contextlib.closing(PMTiles(str(self.path), Fetcher())) as archive:
            return archive.metadata["xgis"]


def _directory(entries: Sequence[_Entry]) -> bytes:
    pairs = list(itertools.pairwise([_Entry(0, 0, -1, 0), *entries]))
    columns = (
        [len(entries)],
        (entry.number - before.number for before, entry in pairs),
        (entry.run for entry in entries),
        (entry.size for entry in entries),
        (0 if entry.start == before.start + before.size else entry.start + 1 for before, entry in pairs),
    )
    varints = bytearray()
    for number in itertools.chain(*columns):
        while number > 127:
            varints.append(number & 127 | 128)
            number >>= 7
        varints.append(number)
    return gzip.compress(varints, 6, mtime=0)
