"""The shares of work that workers are given."""

from collections.abc import Iterator

from xgis_py.geo.blocks import Block

_MOST_TILES = 256


def in_batches(blocks: Iterator[Block], tiles: int, workers: int) -> Iterator[list[Block]]:
    """Runs of neighbouring blocks, which share source tiles. They shrink so that all finish together."""
    batch, size = [], 0
    for block in blocks:
        batch.append(block)
        size += len(block.tiles)
        if size >= min(tiles / (2 * workers), _MOST_TILES):
            yield batch
            batch, size, tiles = [], 0, tiles - size
    if batch:
        yield batch
