"""Rectangles of neighbouring tiles, which are drawn as one picture and cut up."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xgis_py.geo.tile import TileID

_BLOCK_PIXELS = 2048
"""The side of a block. Larger ones save no more time."""
_LOOK_AHEAD = 4096


class Block(NamedTuple):
    """Some tiles of one zoom, and the rectangle round them."""

    tiles: tuple[TileID, ...]
    corner: TileID
    """The north-west tile of the rectangle."""
    span: tuple[int, int]
    """Its columns and rows."""


def block_of(tiles: Iterable[TileID]) -> Block:
    tiles = tuple(tiles)
    zs, xs, ys = zip(*tiles, strict=True)
    return Block(tiles, TileID(zs[0], min(xs), min(ys)), (max(xs) - min(xs) + 1, max(ys) - min(ys) + 1))


def block_levels(tile_pixels: int) -> int:
    """A full block is 2**levels tiles a side: all the descendants of one tile, that many levels down."""
    return min(max((_BLOCK_PIXELS // tile_pixels).bit_length() - 1, 0), 3)


def into_blocks(tiles: Iterable[TileID], levels: int) -> Iterator[Block]:
    """Gather the tiles that share an ancestor `levels` up, reading only so far ahead."""
    tiles = iter(tiles)
    while some := list(itertools.islice(tiles, _LOOK_AHEAD)):
        groups: dict[tuple[int, int, int], list[TileID]] = {}
        for tile in some:
            groups.setdefault((tile.z, tile.x >> levels, tile.y >> levels), []).append(tile)
        yield from map(block_of, groups.values())
