"""The largest inputs that xgis accepts. docs/limits.md lists them for users."""

from xgis_py.errors import LimitError

MIB = 1 << 20

TILE_BYTES = 64 * MIB
"""One tile, or one directory of an archive, before and after decompression."""

TILE_LAYERS = 4096
"""Source layers in one vector tile."""

RESOURCE_BYTES = 256 * MIB
"""A style, TileJSON, sprite, font or image file."""

GEOJSON_BYTES = 2047 * MIB
"""GeoJSON text, whose offsets are 32-bit."""

IMAGE_PIXELS = 8192 * 8192
"""A decoded raster tile, image source or sprite sheet."""

PICTURE_SIDE, PICTURE_PIXELS = 100_000, 2 * 10**9
"""A picture that xgis draws, in device pixels and in logical ones."""

FILM_FRAMES = 500_000
"""Frames of one call of `Map.frames`: over two hours, at 60 a second."""

SOURCE_ZOOM = 30
"""The deepest level of a source."""

VIEW_TILES = 20_000
"""Tiles of one source in one view."""

PYRAMID_TILES = 10**10
"""Tiles in one run of `xgis tiles`. The whole world to zoom 16 has 5.7 billion."""

OUTLINE_ROWS = 20_000_000
"""Rows of tiles that the edges of a pyramid's area cross, summed, at one zoom."""


def check_size(size: int, limit: int, what: str) -> None:
    """Refuse `what` if its `size` in bytes is past `limit`."""
    if size > limit:
        raise LimitError(f"{what} is larger than the limit of {limit / MIB:g} MiB")


def check_tile_count(count: int) -> None:
    if count > VIEW_TILES:
        raise LimitError(
            f"this view needs more than the limit of {VIEW_TILES:,} tiles of a source: "
            "check the picture's size, the source's tileSize, and very wide lines or circles"
        )
