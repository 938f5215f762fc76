"""From quads to draws: their pictures go into the atlas, and they into the stage as instances, each frame."""

import dataclasses
import itertools
import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.gpu.arena import Span
from xgis_py.gpu.structs import VertexLayout
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.painters.labels.looks import FILL, HALO, slots
from xgis_py.painters.paint import layer_pipeline
from xgis_py.painters.pictures import Pictures, premultiplied
from xgis_py.painters.stage import DRAW, Stage
from xgis_py.symbols.placement.order import Stack
from xgis_py.symbols.records import NONE, TEXT, ZOOMS, Records
from xgis_py.symbols.text.glyphs import SDF_BORDER, SDF_EDGE, SDF_RADIUS, GlyphTable
from xgis_py.table.arrays import Bytes, Floats, Words

FIELD, SMOOTH, CRISP = 1, 2, 3
"""A picture is a distance field, or has colours, which are read with or without smoothing."""
_OWN_COLOR = 4

INSTANCE = np.dtype(
    [
        ("xs", "f4", 4),  # of its corners, in logical pixels: top left, top right, bottom left, bottom right
        ("ys", "f4", 4),
        ("ws", "f4", 4),
        ("origin", "f4", 2),  # of its picture, in the atlas
        ("texels", "f4", 4),  # from there: left, top, right and bottom
        ("scale", "f4"),
        ("blur", "f4"),
        ("opacity", "f4"),
        ("shallower", "f4"),
        ("cell", "u4"),
        ("color", "u4"),
        ("kind", "u4"),
    ]
)
_CONSTANTS = {
    "FIELD": FIELD,
    "CRISP": CRISP,
    "OWN_COLOR": _OWN_COLOR,
    "HALO": HALO,
    "FILL": FILL,
    "EDGE": SDF_EDGE,
    "RADIUS": SDF_RADIUS,
}
_LAYOUT = VertexLayout("SymbolQuad", INSTANCE, per_instance=True)
_SPEC = layer_pipeline("symbol", _LAYOUT, slots("text"), _CONSTANTS)
# Its instances are quads, so it cannot read the draw table. Shared functions still name that type.
SYMBOL_PIPELINE = dataclasses.replace(
    _SPEC, vertices=(_LAYOUT,), shader=f"{_SPEC.shader}\n{DRAW.declaration(0)}"
)


class Copy(NamedTuple):
    """All that a frame's instances are made of."""

    quads: Records
    stack: Stack
    strokes: Bytes
    """For each batch of the stack, what its quads draw first. With only the halo, they come again to fill."""
    symbols: Records
    cells: Words
    """(symbols, 2): the first cell of each part."""


class Ink:
    def __init__(self, stage: Stage, pictures: Pictures) -> None:
        self._stage, self._pictures = stage, pictures
        self._places: Floats = np.zeros((0, 4), np.float32)
        """(pictures, 4): its corner in the atlas, texels for each of its pixels, and its kind, or 0."""
        self._version: Hashable = None
        self._spans: list[Span] = []
        self._first_index: int | None = None

    def start_frame(self) -> None:
        while self._spans:
            self._stage.geometry.release(self._spans.pop())

    def write(self, copy: Copy, table: GlyphTable, camera: Camera) -> Records:
        """An instance for each stroke of each quad. Pictures enter the atlas when first drawn."""
        if self._version != (version := (table, self._pictures.version)):
            self._version, self._places = version, self._places[:0]
        if (more := len(table.metrics) - len(self._places)) > 0:
            self._places = np.concatenate([self._places, np.zeros((more, 4), np.float32)])
        instances = np.empty(2 * len(copy.quads), INSTANCE)
        scales = math.floor(camera.zoom), float(camera.pixel_ratio)
        while (count := _write_instances(copy, self._places, *scales, instances)) == NONE:
            pictures = copy.quads["picture"]
            for picture in np.unique(pictures[self._places[pictures, 3] == 0]).tolist():
                self._places[picture] = self._place(table, picture)
        return instances[:count]

    def add(self, instances: Records, edges: Sequence[int]) -> int:
        """Add a draw for the instances between each two `edges`, and return the first."""
        geometry = self._stage.geometry
        if self._first_index is None:
            self._first_index = geometry.put(np.array([0, 1, 2, 2, 1, 3], np.uint32)).start // 4
        span, (base,) = geometry.put_all([instances])
        self._spans.append(span)
        runs = [(end - first, base + first) for first, end in itertools.pairwise(edges)]
        return self._stage.add_instances(self._first_index, runs)

    def _place(self, table: GlyphTable, picture: int) -> tuple[float, float, float, int]:
        """Each picture gets a clear border, as wide as the quads' and a texel more for smoothing."""
        atlas = self._pictures.atlas
        if not table.metrics["image"][picture]:
            x, y, _, _ = atlas.place((table, picture), lambda: _bordered(table.bitmap(picture)[..., None], 2))
            return x + 2 + SDF_BORDER, y + 2 + SDF_BORDER, 1, FIELD
        image = self._pictures.images.get(table.image_name(picture))
        if image is None:  # it was removed, and a view has yet to lay its labels out again
            x, y, _, _ = atlas.place("nothing", lambda: np.zeros((2, 2, 4), np.uint8))
            return x + 1, y + 1, 0, SMOOTH
        border = math.ceil(image.pixel_ratio) + 1
        x, y, _, _ = atlas.place(("icon", image), lambda: _bordered(premultiplied(image.rgba), border))
        return x + border, y + border, image.pixel_ratio, FIELD if image.sdf else SMOOTH


def _bordered(pixels: Bytes, border: int) -> Bytes:
    height, width, channels = pixels.shape
    bordered = np.zeros((height + 2 * border, width + 2 * border, 4), np.uint8)
    bordered[border:-border, border:-border, -channels:] = pixels
    return bordered


@kernel
def _write_instances(copy: Copy, places: Floats, zoom: int, pixel_ratio: float, instances: Records) -> int:
    """Returns their number, or NONE if a picture has no place yet. `zoom` is the camera's whole one."""
    quads, (rows, batches, run_ends), strokes, symbols, cells = copy
    count = wide(0)
    for batch in range(len(batches)):
        first, stroke = batches[batch, 1], wide(strokes[batch])
        for last in range(first, batches[batch, 2] if stroke else 0):
            if not (run_ends[last] or last + 1 == batches[batch, 2]):
                continue
            for again in range(2 if stroke == HALO else 1):
                for i in range(first, last + 1):
                    quad = quads[rows[i]]
                    if not places[quad["picture"], 3]:
                        return NONE
                    instance = instances[count]
                    _write_quad(instance, quad, FILL if again else stroke, places, pixel_ratio)
                    instance["cell"] = cells[quad["symbol"], quad["part"]]
                    instance["shallower"] = zoom - symbols[quad["symbol"]]["rule"] % ZOOMS
                    count += 1
            first = last + 1
    return count


@subkernel
def _write_quad(instance: Any, quad: Any, stroke: int, places: Floats, pixel_ratio: float) -> None:
    picture, corners = quad["picture"], quad["corners"]
    density, kind = places[picture, 2], int(places[picture, 3])
    if kind == SMOOTH and quad["crisp"] and (density == pixel_ratio or quad["part"] == TEXT):
        kind = CRISP
    for i in range(4):
        instance["xs"][i], instance["ys"][i], instance["ws"][i] = corners[i, 0], corners[i, 1], corners[i, 2]
        instance["texels"][i] = quad["source"][i] * density
    instance["origin"][0], instance["origin"][1] = places[picture, 0], places[picture, 1]
    instance["scale"], instance["blur"], instance["opacity"] = quad["scale"], quad["blur"], quad["opacity"]
    instance["color"], instance["kind"] = quad["color"], kind + stroke + _OWN_COLOR * (quad["color"] != NONE)
