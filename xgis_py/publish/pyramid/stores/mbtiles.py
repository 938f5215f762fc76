"""MBTiles 1.3, in the usual form with a `tiles` view over `map` and `images`. It is its own index."""

import contextlib
import sqlite3
from typing import Any

import msgspec

from xgis_py.geo.tile import TileID
from xgis_py.publish.pyramid.stores.archive import ArchiveStore


class MBTilesStore(ArchiveStore):
    archive_name = index_name = "tiles.mbtiles"
    schema = """
        pragma application_id = 0x4d504258;
        begin;
        create table if not exists metadata (name text primary key, value text);
        create table if not exists images (tile_id integer primary key, digest blob unique, tile_data blob);
        create table if not exists map (
            zoom_level integer, tile_column integer, tile_row integer, tile_id integer,
            primary key (zoom_level, tile_column, tile_row)
        ) without rowid;
        create view if not exists tiles as
            select zoom_level, tile_column, tile_row, tile_data from map join images using (tile_id);
        commit;
    """

    def count(self) -> int:
        return int(self._db.execute("select count(*) from map").fetchone()[0])

    def has(self, tile: TileID) -> bool:
        query = "select 1 from map where zoom_level = ? and tile_column = ? and tile_row = ?"
        return self._db.execute(query, _from_south(tile)).fetchone() is not None

    def _insert(self, tile: TileID, digest: bytes, data: bytes) -> None:
        self._db.execute("insert or ignore into images values (null, ?, ?)", (digest, data))
        self._db.execute(
            "insert into map select ?, ?, ?, tile_id from images where digest = ?",
            (*_from_south(tile), digest),
        )

    def _seal(self, metadata: dict[str, Any]) -> None:
        rows = ((name, _as_text(value)) for name, value in metadata.items())
        self._db.executemany("replace into metadata values (?, ?)", rows)

    def _read_record(self) -> Any:
        with contextlib.closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as db:
            return msgspec.json.decode(
                db.execute("select value from metadata where name = 'xgis'").fetchone()[0]
            )


def _from_south(tile: TileID) -> tuple[int, int, int]:
    return tile.z, tile.x, (1 << tile.z) - 1 - tile.y


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return msgspec.json.encode(value).decode() if isinstance(value, dict) else str(value)
