"""Cuts drawn blocks into encoded tiles, on threads, while the next blocks are laid out and drawn."""

import os
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager

from xgis_py.export.images import encode_square
from xgis_py.geo.blocks import Block
from xgis_py.geo.tile import TileID
from xgis_py.table.arrays import Bytes

Tiles = list[tuple[TileID, bytes]]


class Cutter:
    def __init__(self, side: int, format: str) -> None:
        self._side, self._format = side, format
        self._reader = ThreadPoolExecutor(1, "xgis-read")
        self._encoders = ThreadPoolExecutor(min(os.cpu_count() or 1, 16), "xgis-encode")

    def cut(self, block: Block, reading: AbstractContextManager[Bytes]) -> Future[Tiles]:
        """`reading` is the block's picture, from `Readback.rows`."""
        return self._reader.submit(self._cut, block, reading)

    def close(self) -> None:
        self._reader.shutdown(cancel_futures=True)
        self._encoders.shutdown()

    def _cut(self, block: Block, reading: AbstractContextManager[Bytes]) -> Tiles:
        side, jobs = self._side, []
        with reading as rows:
            try:
                for tile in block.tiles:
                    left, top = (tile.x - block.corner.x) * side, (tile.y - block.corner.y) * side
                    jobs.append(self._encoders.submit(encode_square, rows[top:][:side], left, self._format))
            finally:
                wait(jobs)  # They read the mapped memory itself.
        return [(tile, job.result()) for tile, job in zip(block.tiles, jobs, strict=True)]
