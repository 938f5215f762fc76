"""XYZ tiles. A tile is the same picture whichever others it is drawn with."""

import operator
from collections.abc import Iterable, Iterator, Sequence

from xgis_py.api.output import Output
from xgis_py.export.images import encode, image_format
from xgis_py.geo.blocks import block_levels, into_blocks
from xgis_py.geo.framing import over_tile, tile_pixels
from xgis_py.geo.tile import TileID


class Tiling(Output):
    def render_tile(self, z: int, x: int, y: int, size: int = 512, format: str = "png") -> bytes:
        """One XYZ tile, `size` logical pixels wide, as a file's bytes. The camera is left alone."""
        ((_, data),) = self.render_tiles([(z, x, y)], size, format)
        return data

    def render_tiles(
        self, tiles: Iterable[Sequence[int]], size: int = 512, format: str = "png"
    ) -> Iterator[tuple[TileID, bytes]]:
        """Each (z, x, y) with its file's bytes. Neighbours are drawn together, and come out together."""
        format, ratio = image_format(format), self._camera.pixel_ratio
        side = tile_pixels(size, ratio)
        for block in into_blocks((TileID(*map(operator.index, it)) for it in tiles), block_levels(side)):
            pixels = self._pixels(over_tile(block.corner, size, ratio, block.span))
            for tile in block.tiles:
                left, top = (tile.x - block.corner.x) * side, (tile.y - block.corner.y) * side
                yield tile, encode(pixels[top : top + side, left : left + side], format)
