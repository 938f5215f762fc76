"""A one-file output. It grows in the work folder, and takes its real name only once it is readable.

What it holds is indexed in SQLite, which keeps memory flat and survives being killed.
"""

import contextlib
import hashlib
import os
import shutil
import sqlite3
import time
from abc import abstractmethod
from pathlib import Path
from typing import Any

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.publish.pyramid.stores.store import WORK_SUFFIX, Store

_COMMIT_SECONDS = 1.0


class ArchiveStore(Store):
    schema: str
    archive_name: str
    index_name: str

    def __init__(self, path: Path, metadata: dict[str, Any]) -> None:
        if path.is_dir():
            raise XgisError(f"{path} is a folder")
        super().__init__(path, path.with_name(path.name + WORK_SUFFIX), metadata)
        self._archive, self._index = self.work / self.archive_name, self.work / self.index_name
        self._open = contextlib.ExitStack()
        self._committed = time.monotonic()

    def existing_record(self) -> Any:
        try:
            return self._read_record() if self.path.exists() and self.path.stat().st_size else None
        except (XgisError, sqlite3.Error, LookupError, TypeError, ValueError):
            return {}

    def holds_work(self) -> bool:
        return self._archive.exists() and self._index.exists()

    def restart(self, overwrite: bool) -> None:
        """The old archive stays until the new one replaces it."""
        for file in (self._archive, self._index, self.work / f"{self.index_name}-journal"):
            file.unlink(missing_ok=True)

    def open(self) -> None:
        self._db = self._open.enter_context(contextlib.closing(sqlite3.connect(self._index)))
        self._db.executescript(self.schema)
        self._attach()
        self._open.callback(self._commit)

    def put(self, tile: TileID, data: bytes) -> None:
        self._insert(tile, hashlib.sha256(data).digest()[:16], data)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._commit()

    def finish(self, complete: bool) -> None:
        self._seal(self.metadata(complete))
        self._open.close()
        if complete:
            self._archive.replace(self.path)
            self.job.unlink()
            self._index.unlink(missing_ok=True)
        elif not self.path.exists() or self.existing_record() == self.metadata(False)["xgis"]:
            # An archive with holes is of some use, but must not replace any other.
            shutil.copyfile(self._archive, self.scratch)
            with self.scratch.open("r+b") as copy:
                os.fsync(copy)
            self.scratch.replace(self.path)

    def close(self) -> None:
        # Failing here loses only the last second's tiles, and would hide the failure that led here.
        with contextlib.suppress(OSError, sqlite3.Error):
            self._open.close()
        self.scratch.unlink(missing_ok=True)

    def _attach(self) -> None:
        """Open whatever the archive needs beside its index."""

    def _commit(self) -> None:
        self._db.commit()
        self._committed = time.monotonic()

    @abstractmethod
    def _read_record(self) -> Any: ...

    @abstractmethod
    def _insert(self, tile: TileID, digest: bytes, data: bytes) -> None:
        """Tiles with the same `digest` are stored once."""

    @abstractmethod
    def _seal(self, metadata: dict[str, Any]) -> None:
        """Make the growing file a valid archive, in a way that leaves it fit to grow again."""
