"""MBTiles: tiles in SQLite, with rows numbered from the south."""

import contextlib
import sqlite3
import threading
import time
from pathlib import Path
from typing import Any

import msgspec

from xgis_py.errors import SourceError
from xgis_py.geo.tile import TileID
from xgis_py.limits import TILE_BYTES

QUERY_SECONDS = 30.0
"""`tiles` may be a view, and a view can run for ever."""


class MBTiles:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._deadline = 0.0
        if not Path(path).is_file():
            raise SourceError(f"{path} is missing")
        try:
            self._database = _connect(Path(path))
        except sqlite3.Error as error:
            raise SourceError(f"{path} cannot be read as MBTiles: {error}") from None
        self._database.set_progress_handler(lambda: time.monotonic() > self._deadline, 100_000)
        try:
            self.metadata = self._describe()
        except SourceError:
            self.close()
            raise

    def read(self, tile: TileID) -> bytes | None:
        rows = self._query(
            "select cast(tile_data as blob) from tiles"
            " where zoom_level = ? and tile_column = ? and tile_row = ? limit 1",
            (tile.z, tile.x, (1 << tile.z) - 1 - tile.y),
        )
        return rows[0][0] if rows else None

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _describe(self) -> dict[str, Any]:
        self._query("select zoom_level, tile_column, tile_row, tile_data from tiles limit 0")
        has_metadata = self._query("select 1 from sqlite_master where lower(name) = 'metadata'")
        rows = self._query("select name, value from metadata limit 10000") if has_metadata else []
        metadata = as_tilejson(dict(rows))
        for end in ("min", "max"):
            if f"{end}zoom" not in metadata:
                metadata[f"{end}zoom"] = self._query(f"select {end}(zoom_level) from tiles")[0][0]
        return metadata

    def _query(self, sql: str, values: tuple[int, ...] = ()) -> list[Any]:
        with self._lock:
            self._deadline = time.monotonic() + QUERY_SECONDS
            try:
                return self._database.execute(sql, values).fetchall()
            except (sqlite3.Error, UnicodeError) as error:
                raise SourceError(f"{self._path} cannot be read as MBTiles: {error}") from None


def as_tilejson(rows: dict[str, Any]) -> dict[str, Any]:
    """MBTiles' metadata, in which every value is text, with the types that TileJSON gives it."""
    metadata: dict[str, Any] = {
        key: rows[key] for key in ("attribution", "format", "vector_layers") if key in rows
    }
    for key, form in (("minzoom", "{}"), ("maxzoom", "{}"), ("bounds", "[{}]"), ("json", "{}")):
        with contextlib.suppress(KeyError, msgspec.DecodeError, RecursionError):
            value = rows[key]
            metadata[key] = msgspec.json.decode(form.format(value)) if isinstance(value, str) else value
    nested = metadata.pop("json", None)
    if isinstance(nested, dict) and "vector_layers" in nested:
        metadata["vector_layers"] = nested["vector_layers"]
    return metadata


def _connect(path: Path) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode=ro"
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    try:
        database.execute("select 1 from sqlite_master limit 1")
    except sqlite3.Error as error:
        database.close()
        if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            raise
        # A file in write-ahead mode wants side files, which a read-only folder cannot have.
        database = sqlite3.connect(f"{address}&immutable=1", uri=True, check_same_thread=False)
    database.text_factory = lambda text: text.decode(errors="replace")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, TILE_BYTES)
    return database
