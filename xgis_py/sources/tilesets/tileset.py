"""What all stores of tiles have in common."""

from typing import Any, Protocol

from xgis_py.geo.tile import TileID


class Tileset(Protocol):
    metadata: dict[str, Any]
    """Whatever the store says about itself, under TileJSON's names."""

    def read(self, tile: TileID) -> bytes | None:
        """The encoded tile, perhaps still gzipped, or None if the store lacks it."""

    def close(self) -> None: ...
