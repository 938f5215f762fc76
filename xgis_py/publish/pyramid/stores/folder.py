"""A z/x/y folder. Each tile appears whole or not at all, so the files themselves say what is done."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.publish.pyramid.stores.store import WORK_SUFFIX, Store

_NUMBER = re.compile(r"[0-9]+")
_TILE = re.compile(r"[0-9]+\.(png|jpg|webp)")


class FolderStore(Store):
    def __init__(self, path: Path, metadata: dict[str, Any]) -> None:
        if path.exists() and not path.is_dir():
            raise XgisError(f"{path} is a file. The output is a folder, or ends in .mbtiles or .pmtiles")
        self._suffix = metadata["format"]
        tilejson = {"tilejson": "3.0.0", "tiles": [f"{{z}}/{{x}}/{{y}}.{self._suffix}"]}
        super().__init__(path, path / WORK_SUFFIX, tilejson | metadata)
        self._about = path / "metadata.json"

    def existing_record(self) -> Any:
        try:
            return msgspec.json.decode(self._about.read_bytes())["xgis"]
        except (FileNotFoundError, msgspec.DecodeError, KeyError, TypeError):
            # Hidden files, such as a file browser's, and a new disk's lost+found are not an output.
            names = (entry.name for entry in self.path.iterdir())
            return {} if any(not name.startswith(".") and name != "lost+found" for name in names) else None

    def holds_work(self) -> bool:
        return self._about.exists()

    def restart(self, overwrite: bool) -> None:
        """Only pictures named z/x/y, and the metadata, are ever deleted."""
        if overwrite:
            self._about.unlink(missing_ok=True)
            for level in _entries(self.path, _NUMBER):
                for column in _entries(level, _NUMBER):
                    for tile in _entries(column, _TILE):
                        Path(tile).unlink()
                    _remove_if_empty(column)
                _remove_if_empty(level)

    def open(self) -> None:
        self._describe(complete=False)

    def count(self) -> int:
        columns = (it for level in _entries(self.path, _NUMBER) for it in _entries(level, _NUMBER))
        return sum(1 for column in columns for _ in _entries(column, _TILE))

    def has(self, tile: TileID) -> bool:
        try:
            return self._file(tile).stat().st_size > 0  # A power cut can leave a file empty.
        except FileNotFoundError:
            return False

    def put(self, tile: TileID, data: bytes) -> None:
        file = self._file(tile)
        try:
            self.write_whole(file, data)
        except FileNotFoundError:  # the first of its column
            file.parent.mkdir(parents=True, exist_ok=True)
            self.write_whole(file, data)

    def finish(self, complete: bool) -> None:
        if complete:
            self._describe(complete)
            self.job.unlink()

    def close(self) -> None:
        self.scratch.unlink(missing_ok=True)

    def _file(self, tile: TileID) -> Path:
        return self.path / f"{tile}.{self._suffix}"

    def _describe(self, complete: bool) -> None:
        self.write_whole(self._about, msgspec.json.format(msgspec.json.encode(self.metadata(complete))))


def _entries(folder: str | Path, name: re.Pattern[str]) -> Iterator[str]:
    with contextlib.suppress(NotADirectoryError), os.scandir(folder) as entries:
        yield from (entry.path for entry in entries if name.fullmatch(entry.name))


def _remove_if_empty(folder: str) -> None:
    with contextlib.suppress(OSError):
        Path(folder).rmdir()
