"""The layers that show a dataset, sized to how crowded it is, and their place in a style."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geo.tile import TILE_SIZE
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Doubles
from xgis_py.table.geometry import LINE, POINT, POLYGON, Geometry
from xgis_py.table.subset import subset
from xgis_py.table.survey import survey

Json = dict[str, Any]

_SAMPLE = 1000
_OUTLINED_PIXELS = 5
"""Areas smaller than this would be all outline."""
_FULL_RADIUS, _FULL_WIDTH = 5.5, 2.5
_VIEW_PIXELS = 800


class Look(NamedTuple):
    color: Any
    """A colour or an expression."""
    is_plain: bool
    """Whether all features have the one colour."""
    opacity: float | None = None
    size: Any = None
    """A point's radius or a line's width."""


def data_layers(id: str, geometry: Geometry, span: float, look: Look) -> dict[int, list[Json]]:
    """By kind of shape, bottom first, whether there are any or not. `span` is their size in world units."""
    counts, whole_zoom = count_kinds(geometry), math.log2(_VIEW_PIXELS / TILE_SIZE / max(span, 1e-9))
    width = _grown(_FULL_WIDTH, 0.6, counts[LINE], whole_zoom) if look.size is None else look.size
    radius = _grown(_FULL_RADIUS, 1, counts[POINT], whole_zoom) if look.size is None else look.size
    paint = {"color": look.color, "opacity": _given(look.opacity, 0.9)}
    rim = {"stroke-color": "#fff", "stroke-width": 1, "stroke-opacity": paint["opacity"]}
    if counts[POINT] > 2000:  # Among so many, white rims would be most of what shows.
        rim = {}
    return {
        POLYGON: _areas(id, look, _typical_size(geometry)),
        LINE: [_layer(id, "lines", "line", "LineString", paint | {"width": width}) | {"layout": _ROUND}],
        POINT: [_layer(id, "points", "circle", "Point", paint | {"radius": radius} | rim)],
    }


def count_kinds(geometry: Geometry) -> list[int]:
    """The features that have a shape, indexed by kind."""
    counts: list[int] = np.bincount(
        geometry.kinds[np.diff(geometry.parts) > 0], minlength=POLYGON + 1
    ).tolist()
    return counts


def first_label(layers: Sequence[Layer]) -> str | None:
    """Where the labels start: the run of layers with the most symbols and nothing but circles between.

    A style may have a few symbols much lower, such as one-way arrows beneath its bridges.
    """
    runs = itertools.groupby(layers, lambda layer: layer.type in ("symbol", "circle"))
    symbols = [[layer.id for layer in run if layer.type == "symbol"] for _, run in runs]
    return next(iter(max(reversed(symbols), key=len, default=())), None)


def layer_above(source: str, layers: Sequence[Layer]) -> str | None:
    """The first that lies above the source's lowest, and is not its own."""
    above = itertools.dropwhile(lambda it: it.source != source, layers)
    return next((it.id for it in above if it.source != source), None)


def place_for(kind: int, source: str, layers: Sequence[Layer]) -> str | None:
    """What the layers for a kind of shape go beneath, to join the source's others."""
    higher = {POLYGON: ("line", "circle"), LINE: ("circle",), POINT: ()}[kind]
    own = (it.id for it in layers if it.source == source and it.type in higher)
    return next(own, layer_above(source, layers))


_ROUND = {"line-cap": "round", "line-join": "round"}


def _areas(id: str, look: Look, size: float) -> list[Json]:
    opacity = _given(look.opacity, 0.4 if look.is_plain else 0.85)
    fill = _layer(
        id, "areas", "fill", "Polygon", {"color": look.color, "opacity": opacity, "antialias": False}
    )
    start = min(round(math.log2(_OUTLINED_PIXELS / TILE_SIZE / size), 2), 22)
    width = ["interpolate", ["linear"], ["zoom"], start, 0.3, start + 3, 1.5 if look.is_plain else 0.9]
    paint = {"color": look.color if look.is_plain else "#fff", "width": width, "opacity": 0.8}
    outline = _layer(id, "outlines", "line", "Polygon", paint) | {"layout": {"line-join": "round"}}
    return [fill, outline | {"minzoom": max(start, 0)}]


def _layer(source: str, name: str, type: str, kind: str, paint: Json) -> Json:
    return {
        "id": f"{source}-{name}",
        "type": type,
        "source": source,
        "filter": ["==", ["geometry-type"], kind],
        "paint": {f"{type}-{key}": value for key, value in paint.items()},
    }


def _given(value: float | None, default: float) -> float:
    return default if value is None else value


def _grown(full: float, least: float, count: int, zoom: float) -> Any:
    """Smaller the more there are, at the `zoom` that shows them all, and full-sized once they thin out."""
    size = max(full * (200 / max(count, 200)) ** 0.2, least)
    if size == full:
        return full
    levels = math.log2(count / 200) / 2 + 1
    return [
        "interpolate",
        ["linear"],
        ["zoom"],
        round(zoom, 2),
        round(size, 2),
        round(zoom + levels, 2),
        full,
    ]


def _typical_size(geometry: Geometry) -> float:
    """Of an area, in world units."""
    areas = np.flatnonzero((geometry.kinds == POLYGON) & (np.diff(geometry.parts) > 0)).astype(np.int32)
    if not len(areas):
        return 1
    few = subset(geometry, areas[:: len(areas) // _SAMPLE + 1].copy())
    boxes: Doubles = survey(few).boxes
    sizes = np.maximum.reduceat((boxes[:, 2:] - boxes[:, :2]).max(axis=1), few.parts[:-1])
    return max(float(np.median(sizes)), 1e-12)
