"""How each type of layer is hit: how far it reaches from its geometry, and which kernel tests it."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import Point
from xgis_py.geo.tile import TileID
from xgis_py.picking.flat import Candidates, hit_circles, hit_fills, hit_lines
from xgis_py.picking.sight import Sight, translation
from xgis_py.picking.solid import beam, hit_extrusions
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Doubles, Ints

Size = float | Doubles
"""One for all candidates, or one for each."""


class Struck(NamedTuple):
    features: Ints
    depths: Doubles | None = None


class Target:
    """A fill layer as one camera shows it, and the base of the other types."""

    sizes: ClassVar[tuple[str, ...]] = ()
    """The paint properties that give a feature's shape, without the type's prefix."""
    anchored: ClassVar[bool] = False
    """Whether features spill over from the tile that holds them, rather than being clipped to each tile."""
    rises: ClassVar[bool] = False

    def __init__(self, layer: Layer, camera: Camera) -> None:
        self.layer, self.zoom = layer, camera.zoom
        self.paints = [self._paint(name) for name in self.sizes]
        self.varies = any(paint.per_feature for paint in self.paints)
        self.shift: Point = (0.0, 0.0)
        if f"{layer.type}-translate" in layer.paint:
            offset, anchor = (self._paint(name).at(self.zoom) for name in ("translate", "translate-anchor"))
            self.shift = translation(camera, offset, anchor)

    def measure(self, varying: Callable[[Property], Size]) -> list[Size]:
        """The values of `sizes`, with `varying` for those that differ by feature."""
        return [varying(paint) if paint.per_feature else paint.at(self.zoom) for paint in self.paints]

    def reach(self, *sizes: float) -> float:
        """Pixels from its geometry at which a feature can be hit. For one that rises, metres up."""
        return sum(map(abs, sizes))

    def hit(self, sight: Sight, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        query, found = sight.outline(tile, self.shift), np.empty_like(among.parts)
        return Struck(found[: len(query) and hit_fills(among, query, found)])

    def _paint(self, name: str) -> Property:
        return self.layer.paint[f"{self.layer.type}-{name}"]


class Line(Target):
    sizes = ("width", "gap-width", "offset")

    def reach(self, *sizes: float) -> float:
        width, gap, offset = sizes
        return (gap / 2 + width if gap else width / 2) + 2 * abs(offset)  # A mitre is up to twice as far.

    def hit(self, sight: Sight, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        (width, gap, offset), pixel = sizes, sight.pixel(tile)
        query, found = sight.outline(tile, self.shift), np.empty_like(among.parts)
        table = size_table(among, (width + (gap > 0) * (gap + width)) * pixel / 2, offset * pixel)
        return Struck(found[: len(query) and hit_lines(among, query, table, found)])


class Circle(Target):
    sizes: ClassVar[tuple[str, ...]] = ("radius", "stroke-width")
    anchored = True

    def hit(self, sight: Sight, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        radii, found = np.full(len(among.parts), sum(sizes), np.float64), np.empty_like(among.parts)
        return Struck(found[: hit_circles(among, sight.lens(tile, self.shift), radii, self._on_map(), found)])

    def _on_map(self) -> tuple[bool, bool]:
        lies, scales = (
            self._paint(name).at(self.zoom) == "map" for name in ("pitch-alignment", "pitch-scale")
        )
        return lies, scales


class Heatmap(Circle):
    sizes = ("radius",)

    def _on_map(self) -> tuple[bool, bool]:
        return True, True


class Extrusion(Target):
    sizes = ("base", "height")
    rises = True

    def reach(self, *sizes: float) -> float:
        return max(sizes)

    def hit(self, sight: Sight, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        found, depths = np.empty_like(among.parts), np.empty(len(among.parts))
        count = hit_extrusions(
            among, beam(sight.lens(tile, self.shift)), size_table(among, *sizes), found, depths
        )
        return Struck(found[:count], depths[:count])


def size_table(among: Candidates, first: Size, second: Size) -> Doubles:
    table = np.empty((len(among.parts), 2))
    table[:, 0], table[:, 1] = first, second
    return table


TARGETS: dict[str, type[Target]] = {
    "fill": Target,
    "line": Line,
    "circle": Circle,
    "heatmap": Heatmap,
    "fill-extrusion": Extrusion,
}
