"""What to show in place of tiles that are still loading."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from xgis_py.geo.tile import TileID
from xgis_py.live import is_live

_LEVELS_UP, _LEVELS_DOWN = 10, 4


class Patch(NamedTuple):
    """`area`, which is all or part of `wanted`, is drawn from `holder`: itself or an ancestor."""

    wanted: TileID
    holder: TileID
    area: TileID


def patches(
    tiles: Iterable[TileID], is_ready: Callable[[TileID], bool], recent: Iterable[TileID]
) -> list[Patch]:
    """Cover `tiles` without overlap, as far as what is ready allows.

    In a view, a tile that is not ready is drawn from those of the `recent` holders that lie in it, and the
    rest of it from its nearest ancestor. A still picture must not depend on what happens to be loaded.
    """
    ready = {tile: is_ready(tile) for tile in tiles}
    if all(ready.values()) or not is_live():
        return [Patch(tile, tile, tile) for tile in ready if ready[tile]]
    to_split = {it.ancestor(z).wrapped() for it in recent for z in range(max(it.z - _LEVELS_DOWN, 0), it.z)}

    def has(tile: TileID) -> bool:
        if tile not in ready:
            ready[tile] = is_ready(tile)
        return ready[tile]

    def cover(wanted: TileID, area: TileID) -> Iterator[Patch]:
        if not has(area) and area.wrapped() in to_split:
            for child in area.children():
                yield from cover(wanted, child)
            return
        lineage = (area.ancestor(z) for z in range(area.z, max(area.z - _LEVELS_UP, 0) - 1, -1))
        if holder := next(filter(has, lineage), None):
            yield Patch(wanted, holder, area)

    return [patch for tile in list(ready) for patch in cover(tile, tile)]
