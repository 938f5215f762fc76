"""Addresses in the tile pyramid."""

from typing import NamedTuple

TILE_SIZE = 512
"""Logical pixels across a tile that is shown at its own zoom."""


class TileID(NamedTuple):
    """XYZ numbering: y runs south. An x outside `0 .. 2**z - 1` lies in a copy of the world."""

    z: int
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.z}/{self.x}/{self.y}"

    @property
    def world(self) -> int:
        """Which copy of the world: 0 is the main one, 1 the next to the east."""
        return self.x >> self.z

    def wrapped(self) -> "TileID":
        """The same tile in the main copy of the world."""
        return TileID(self.z, self.x & ((1 << self.z) - 1), self.y)

    def ancestor(self, zoom: int) -> "TileID":
        """The tile at `zoom` that contains this one; itself if `zoom` is no shallower."""
        shift = max(self.z - zoom, 0)
        return TileID(self.z - shift, self.x >> shift, self.y >> shift)

    def children(self) -> tuple["TileID", ...]:
        return tuple(TileID(self.z + 1, 2 * self.x + i, 2 * self.y + j) for j in (0, 1) for i in (0, 1))
