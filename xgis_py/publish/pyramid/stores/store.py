"""What all outputs have in common."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from xgis_py.geo.tile import TileID

WORK_SUFFIX = ".xgis-partial"


class Store(ABC):
    """An output at `path`. What only an unfinished run needs is in the folder `work`."""

    def __init__(self, path: Path, work: Path, metadata: dict[str, Any]) -> None:
        self.path, self.work, self._metadata = path, work, metadata
        self.job = work / "job.json"
        """The settings of the unfinished run, if there is one."""
        self.scratch = work / "scratch"

    def write_whole(self, path: Path, data: bytes) -> None:
        """By way of one scratch file, so that even a killed run leaves nothing torn outside `work`."""
        self.scratch.write_bytes(data)
        self.scratch.replace(path)

    def metadata(self, complete: bool) -> dict[str, Any]:
        return self._metadata | {"xgis": self._metadata["xgis"] | {"complete": complete}}

    @abstractmethod
    def existing_record(self) -> Any:
        """The "xgis" entry of the metadata at `path`: None if nothing is there, {} if it is not ours."""

    @abstractmethod
    def holds_work(self) -> bool:
        """Whether the tiles of the run that `work` describes are still there to be added to."""

    @abstractmethod
    def restart(self, overwrite: bool) -> None:
        """Drop what a new run must not build on."""

    @abstractmethod
    def open(self) -> None:
        """Get ready for tiles, keeping those of an unfinished run."""

    @abstractmethod
    def count(self) -> int:
        """How many tiles it has."""

    @abstractmethod
    def has(self, tile: TileID) -> bool: ...

    @abstractmethod
    def put(self, tile: TileID, data: bytes) -> None: ...

    @abstractmethod
    def finish(self, complete: bool) -> None:
        """Leave an output that others can read. Unless it is `complete`, the run can still be resumed."""

    @abstractmethod
    def close(self) -> None:
        """Save all that can be saved. Closing twice, or without opening, is harmless."""
