"""Cuts drawn blocks into encoded tiles."""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait

from xgis_py.export.images import encode_square
from xgis_py.geo.blocks import Block
from xgis_py.geo.tile import TileID
from xgis_py.gpu.readback import Reading

_WORTH_A_THREAD = 0.004
"""Seconds for a tile. A drawn map's PNG takes less than threads would lose in swapping the GIL."""


class Cutter:
    def __init__(self, side: int, format: str) -> None:
        self._side, self._format = side, format
        self._encoders = ThreadPoolExecutor(min(os.cpu_count() or 1, 16), "xgis-encode")

    def cut(self, block: Block, reading: Reading) -> list[tuple[TileID, bytes]]:
        files: list[bytes] = []
        with reading as rows:

            def encode(tile: TileID) -> bytes:
                left, top = (tile.x - block.corner.x) * self._side, (tile.y - block.corner.y) * self._side
                return encode_square(rows[top:][: self._side], left, self._format)

            for tile in block.tiles:
                started = time.thread_time()
                files.append(encode(tile))
                if time.thread_time() - started > _WORTH_A_THREAD:
                    break
            rest = [self._encoders.submit(encode, tile) for tile in block.tiles[len(files) :]]
            wait(rest)  # They read the mapped memory itself.
        return list(zip(block.tiles, files + [it.result() for it in rest], strict=True))

    def close(self) -> None:
        self._encoders.shutdown(cancel_futures=True)
