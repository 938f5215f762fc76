"""XYZ tiles. A tile is the same picture whichever others it is drawn with."""

import contextlib
import operator
from collections.abc import Generator, Iterable, Iterator, Sequence

from xgis_py.api.base import guarded
from xgis_py.api.output import Output
from xgis_py.errors import LimitError, SourceError, XgisError
from xgis_py.export.cutter import Cutter
from xgis_py.export.images import encode_square, image_format
from xgis_py.geo.blocks import Block, block_levels, block_of, into_blocks
from xgis_py.geo.framing import over_tile, tile_pixels
from xgis_py.geo.tile import TileID
from xgis_py.gpu.readback import Reading

Outcome = tuple[TileID, bytes | XgisError]
"""A tile with its file's bytes, or with why it could not be drawn."""


class Tiling(Output):
    def render_tile(self, z: int, x: int, y: int, size: int = 512, format: str = "png") -> bytes:
        """One XYZ tile, `size` logical pixels wide, as a file's bytes. The camera is left alone."""
        format = image_format(format)
        with self._draw_block(block_of([_tile_id((z, x, y))]), size) as rows:
            return encode_square(rows, 0, format)

    def render_tiles(
        self, tiles: Iterable[Sequence[int]], size: int = 512, format: str = "png"
    ) -> Iterator[tuple[TileID, bytes]]:
        """Each (z, x, y) with its file's bytes. Neighbours are drawn together, and come out together."""
        levels = block_levels(tile_pixels(size, self._camera.pixel_ratio))
        blocks = into_blocks(map(_tile_id, tiles), levels)
        with contextlib.closing(self._outcomes(blocks, size, format)) as outcomes:
            for tile, outcome in outcomes:
                if isinstance(outcome, XgisError):
                    raise outcome
                yield tile, outcome

    def _outcomes(self, blocks: Iterable[Block], size: int, format: str) -> Generator[Outcome, None, None]:
        """Bad data fails only the tiles that show it: a block that fails is tried again tile by tile."""
        side = tile_pixels(size, self._camera.pixel_ratio)
        drawn: list[tuple[Block, Reading]] = []
        with contextlib.closing(Cutter(side, image_format(format))) as cutter:
            for whole in blocks:
                waiting = [whole]
                while waiting:
                    block = waiting.pop()
                    try:
                        drawn.append((block, self._draw_block(block, size, drawn[0][1] if drawn else None)))
                    except (SourceError, LimitError) as error:
                        if len(block.tiles) == 1:
                            yield block.corner, error
                        else:
                            waiting += (block_of([tile]) for tile in reversed(block.tiles))
                    # The GPU draws a block while the one before is encoded and the next is laid out.
                    if len(drawn) > 1:
                        yield from cutter.cut(*drawn.pop(0))
            if drawn:
                yield from cutter.cut(*drawn.pop())

    @guarded
    def _draw_block(self, block: Block, size: int, after: Reading | None = None) -> Reading:
        camera = over_tile(block.corner, size, self._camera.pixel_ratio, block.span)
        return self._renderer.read(camera, self._samples, self._debug, after)


def _tile_id(address: Sequence[int]) -> TileID:
    try:
        return TileID(*map(operator.index, address))
    except TypeError:
        raise XgisError(f"a tile is three whole numbers (z, x, y), not {address!r}") from None
