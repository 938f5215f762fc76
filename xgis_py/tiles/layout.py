"""Laying out a tile: a pure function from its tables and some layers to flat arrays."""

import math
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.geometry.mesh import Mesh, count_points
from xgis_py.live import make_way
from xgis_py.style.context import Context
from xgis_py.style.property import Filter, Property
from xgis_py.table.arrays import Bools, Doubles, Ints
from xgis_py.table.clip import zoom_in
from xgis_py.table.column import Column
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT, LINE, POLYGON, Geometry
from xgis_py.table.grid import Box
from xgis_py.tiles.jobs import meanwhile
from xgis_py.tiles.states import States

_MANY_POINTS = 5000
"""A mesh of more takes longer to make than to hand to another thread."""


@dataclass(frozen=True, eq=False)
class Selection:
    """Which features of a source layer a style layer draws, and in what order."""

    source_layer: str
    filter: Filter | None
    sort_key: Property | None

    @cached_property
    def key(self) -> Hashable:
        return self.source_layer, self.filter and self.filter.key, self.sort_key and self.sort_key.key

    @cached_property
    def uses_zoom(self) -> bool:
        return any(part is not None and part.uses_zoom for part in (self.filter, self.sort_key))


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that decides a mesh. Layers whose recipes have the same `key` share one."""

    selection: Selection
    tessellate: Callable[..., Mesh]
    """Called with the geometry, the features, `flags`, and a column for each of `layout`."""
    flags: tuple[Hashable, ...] = ()
    layout: tuple[Property, ...] = ()
    buffer: float = 0
    """Pixels round the tile whose geometry can reach into it."""
    opens_rings: bool = False
    """Whether overzoom cuts rings as lines, which keeps the distance along them from tile to tile."""
    takes_tile: bool = False
    """Whether `tessellate` is given the tile, and the source's own that it lies in, before `flags`."""
    reach: float | None = None
    """Pixels from its geometry that it can paint. With None, no part of a tile is ever left out."""
    bend: Callable[[Mesh, TileID, float], Mesh] | None = None
    """Called with the mesh, its tile and `buffer`, to make it fit for a curved projection."""

    @cached_property
    def key(self) -> Hashable:
        return (
            self.selection.key,
            self.tessellate,
            self.flags,
            *(it.key for it in self.layout),
            self.buffer,
            self.opens_rings,
            self.reach,
            self.bend,
        )


class Plot(NamedTuple):
    """What to lay out."""

    tile: TileID
    """The source's own, or one of its descendants when the map is zoomed past the data."""
    crop: Box | None = None
    """In tile units, the only part of it that need look right."""


class Order(NamedTuple):
    """What one layer still lacks in a tile."""

    recipe: Recipe
    needs_mesh: bool
    paint: tuple[Property, ...]
    """Properties to evaluate for each feature of the mesh."""


class Delivery(NamedTuple):
    """The answer to an Order."""

    count: int  # type: ignore[assignment]
    mesh: Callable[[], Mesh] | None = None
    """It may still be in the making."""
    sort_keys: Doubles | None = None
    paint: tuple[tuple[Column, Column], ...] = ()
    """Each property at the tile's zoom and at the next, for the shader to blend."""


class Chosen(NamedTuple):
    features: Ints
    sort_keys: Doubles | None


@dataclass
class SourceTile:
    """A loaded tile. It remembers what was selected from it, for all the deeper tiles that it serves."""

    tables: Mapping[str, FeatureTable] | None
    chosen: dict[Hashable, Chosen] = field(default_factory=dict)
    outlines: dict[FeatureTable, FeatureTable] = field(default_factory=dict)
    chosen_bytes: int = 0

    @property
    def nbytes(self) -> int:
        return self.chosen_bytes + getattr(self.tables, "nbytes", 0)

    def as_lines(self, table: FeatureTable) -> FeatureTable:
        """`table` with each of its polygons' rings as a line. Like MapLibre's, it starts one edge along."""
        if table not in self.outlines:
            kinds, parts, points, xy, along = table.geometry
            if not (kinds == POLYGON).any():
                return self.outlines.setdefault(table, table)
            rings = (kinds == POLYGON).repeat(np.diff(parts)) & (np.diff(points) > 1) & (along[:, 1] == 0)
            along, last = along.copy(), points[1:][rings] - 1
            along[rings, 0] = np.hypot(*(xy[last] - xy[last - 1]).T)
            geometry = Geometry(np.minimum(kinds, LINE), parts, points, xy, along)
            self.outlines[table] = FeatureTable(table.tile, geometry, table.attributes)
        return self.outlines[table]

    def choose(self, selection: Selection, context: Context) -> Chosen:
        """The features that pass the filter, sorted. `context` is on the selection's source layer."""
        key = selection.key, selection.uses_zoom and context.zoom
        if (chosen := self.chosen.get(key)) is None:
            passed = selection.filter.evaluate(context) if selection.filter else np.ones(context.count, bool)
            features, keys = passed.nonzero()[0].astype(np.int32), None
            if selection.sort_key and len(features):
                keys = selection.sort_key.evaluate(context.select(features)).dense(len(features))
                keys = np.nan_to_num(keys.astype(np.float64))
                order = keys.argsort(kind="stable")
                features, keys = features[order], keys[order]
            chosen = self.chosen[key] = Chosen(features, keys)
            self.chosen_bytes += features.nbytes + 256
        return chosen


class _Cut(NamedTuple):
    """A table's geometry in the units of one tile."""

    geometry: Geometry
    present: Bools | None
    """Which features reach into the tile. None if all do."""
    holder: TileID


def lay_out(
    source: SourceTile, plot: Plot, orders: Sequence[Order], states: States, images: Container[str]
) -> list[Delivery]:
    tile = plot.tile
    tables = source.tables or {}
    contexts: dict[str, Context] = {}
    cuts: dict[Hashable, _Cut] = {}
    deliveries = [Delivery(0)] * len(orders)
    for number, (recipe, needs_mesh, paint) in enumerate(orders):
        name = recipe.selection.source_layer
        if name not in contexts:
            if name not in tables:
                continue
            contexts[name] = Context(tile.z, tables[name], states=states.get(name), images=images)
        features, keys = source.choose(recipe.selection, contexts[name])
        if not len(features):
            continue
        make_way()
        if (cut := (name, recipe.buffer, recipe.opens_rings, plot.crop and recipe.reach)) not in cuts:
            cuts[cut] = _cut(source, tables[name], plot, recipe)
        geometry, present, holder = cuts[cut]
        if present is not None:
            kept = present.take(features)
            features, keys = features[kept], keys if keys is None else keys[kept]
            if not len(features):
                continue
        context, mesh = contexts[name].select(features), None
        if needs_mesh:
            layout = [it.evaluate(context) for it in recipe.layout]
            flags = ((tile, holder), *recipe.flags) if recipe.takes_tile else recipe.flags
            make = partial(_mesh, recipe, tile, geometry, features, *flags, *layout)
            mesh = meanwhile(make, count_points(geometry, features) > _MANY_POINTS)
        values = tuple([at_both_zooms(it, context) for it in paint])
        deliveries[number] = Delivery(len(features), mesh, keys, values)
    return deliveries


def _mesh(recipe: Recipe, tile: TileID, *arguments: object) -> Mesh:
    mesh = recipe.tessellate(*arguments)
    return recipe.bend(mesh, tile, recipe.buffer) if recipe.bend else mesh


def _cut(source: SourceTile, table: FeatureTable, plot: Plot, recipe: Recipe) -> _Cut:
    whole, needed = source.as_lines(table) if recipe.opens_rings else table, None
    if plot.crop and recipe.reach is not None:
        (west, north, east, south), reach = plot.crop, recipe.reach * EXTENT / TILE_SIZE
        needed = west - reach, north - reach, east + reach, south + reach
    if plot.tile == table.tile and not needed:
        return _Cut(Geometry(table.geometry.kinds, *whole.geometry[1:]), None, table.tile)
    buffer = math.inf if plot.tile == table.tile else recipe.buffer * EXTENT / TILE_SIZE
    _, parts, points, xy, along = zoom_in(whole, plot.tile, buffer, needed)
    return _Cut(Geometry(table.geometry.kinds, parts, points, xy, along), parts[1:] > parts[:-1], table.tile)


def at_both_zooms(paint: Property, context: Context) -> tuple[Column, Column]:
    lower = paint.evaluate(context)
    return lower, paint.evaluate(context.at_zoom(context.zoom + 1)) if paint.uses_zoom else lower
