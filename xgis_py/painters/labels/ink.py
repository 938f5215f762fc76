"""From quads to draws: their pictures go into the atlas, and their vertices into the stage, each frame."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.gpu.arena import Span
from xgis_py.gpu.structs import VertexLayout
from xgis_py.kernel import kernel
from xgis_py.painters.labels.looks import FILL, HALO, slots
from xgis_py.painters.paint import layer_pipeline
from xgis_py.painters.pictures import Pictures, premultiplied
from xgis_py.painters.stage import Stage
from xgis_py.symbols.records import NONE, TEXT, Records
from xgis_py.symbols.text.glyphs import SDF_BORDER, SDF_EDGE, SDF_RADIUS, GlyphTable
from xgis_py.table.arrays import Bytes, Floats, Longs, Words

FIELD, SMOOTH, CRISP = 1, 2, 3
"""A picture is a distance field, or has colours, which are read with or without smoothing."""
_OWN_COLOR = 4

VERTEX = np.dtype(
    [
        ("position", "f4", 3),  # logical pixels, and w
        ("origin", "f4", 2),  # of its picture, in the atlas
        ("texel", "f4", 2),  # from there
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
SYMBOL_PIPELINE = layer_pipeline("symbol", VertexLayout("SymbolVertex", VERTEX), slots("text"), _CONSTANTS)


Strokes = tuple[Longs, Bytes]
"""Rows of the quads, and what each draws."""


class Owners(NamedTuple):
    """What the shader needs to know of each symbol."""

    cells: Words
    """(symbols, 2): the first cell of each part."""
    shallower: Floats
    """The zoom levels by which its tile lies above the camera's."""


class Ink:
    def __init__(self, stage: Stage, pictures: Pictures) -> None:
        self._stage, self._pictures = stage, pictures
        self._places: Floats = np.zeros((0, 4), np.float32)
        self._version: Hashable = None
        self._vertices: list[Span] = []
        self._indices: Span | None = None
        self._first_index = self._most_quads = 0

    def start_frame(self) -> None:
        while self._vertices:
            self._stage.geometry.release(self._vertices.pop())

    def places(self, quads: Records, table: GlyphTable) -> Floats:
        """(pictures, 4): its corner in the atlas, texels for each of its pixels, and its kind."""
        if self._version != (version := (table, self._pictures.version)):
            self._version, self._places = version, self._places[:0]
        if (more := len(table.metrics) - len(self._places)) > 0:
            self._places = np.concatenate([self._places, np.zeros((more, 4), np.float32)])
        pictures = quads["picture"]
        for picture in np.unique(pictures[self._places[pictures, 3] == 0]).tolist():
            self._places[picture] = self._place(table, picture)
        return self._places

    def add(self, vertices: Records, edges: Sequence[int]) -> int:
        """Add a draw for the quads between each two `edges`, and return the first."""
        span, (base,) = self._stage.geometry.put_all([vertices])
        self._vertices.append(span)
        counts = np.diff(edges)
        self._index(int(counts.max()))
        pieces = np.zeros((len(counts), 4), np.int64)
        pieces[:, 0], pieces[:, 1], pieces[:, 2] = (
            6 * counts,
            self._first_index,
            np.multiply(edges[:-1], 4) + base,
        )
        return self._stage.add_draws(np.zeros((len(counts), 8), np.float32), pieces)

    def _index(self, quads: int) -> None:
        if quads > self._most_quads:
            if self._indices:
                self._vertices.append(self._indices)  # this frame's earlier draws may use it
            self._most_quads = max(2 * quads, 4096)
            indices = np.add.outer(np.arange(self._most_quads) * 4, (0, 1, 2, 2, 1, 3)).astype(np.int32)
            self._indices, (self._first_index,) = self._stage.geometry.put_all([indices.ravel()])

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


def strokes_of(firsts: Bytes) -> Strokes:
    """From what each quad draws first. One that draws only its halo comes again, for its fill."""
    once, again = firsts.nonzero()[0], (firsts == HALO).nonzero()[0]
    return np.concatenate([once, again]), np.concatenate([firsts[once], np.full(len(again), FILL, np.uint8)])


def vertices_of(
    quads: Records, order: Strokes, places: Floats, owners: Owners, pixel_ratio: float
) -> Records:
    vertices = np.empty(4 * len(order[0]), VERTEX)
    _write_vertices(quads, order, places, owners, float(pixel_ratio), vertices)
    return vertices


@kernel
def _write_vertices(
    quads: Records, order: Strokes, places: Floats, owners: Owners, pixel_ratio: float, vertices: Records
) -> None:
    """Four for each of the quads in `order`."""
    for i in range(len(vertices)):
        quad, vertex, corner = quads[order[0][i // 4]], vertices[i], i % 4
        picture, density = quad["picture"], places[quad["picture"], 2]
        for axis in range(3):
            vertex["position"][axis] = quad["corners"][corner, axis]
        vertex["origin"][0], vertex["origin"][1] = places[picture, 0], places[picture, 1]
        vertex["texel"][0] = quad["source"][corner % 2 * 2] * density
        vertex["texel"][1] = quad["source"][corner // 2 * 2 + 1] * density
        vertex["scale"], vertex["blur"], vertex["opacity"] = quad["scale"], quad["blur"], quad["opacity"]
        vertex["shallower"] = owners.shallower[quad["symbol"]]
        vertex["cell"] = owners.cells[quad["symbol"], quad["part"]]
        crisp = (
            places[picture, 3] == SMOOTH
            and quad["crisp"]
            and (density == pixel_ratio or quad["part"] == TEXT)
        )
        vertex["color"] = quad["color"]
        flags = order[1][i // 4] + _OWN_COLOR * (quad["color"] != NONE)
        vertex["kind"] = (CRISP if crisp else int(places[picture, 3])) + flags
