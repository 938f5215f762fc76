"""The debug views "collisions" and "tiles", drawn as quads of small pictures, like icons."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.mercator import to_lonlat
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.labels.ink import INSTANCE, SMOOTH, SYMBOL_PIPELINE, Ink
from xgis_py.painters.labels.looks import FILL
from xgis_py.painters.stage import BLOCK_BYTES, Batch, Drawable, Stage
from xgis_py.symbols.records import Records, join
from xgis_py.symbols.typography import Typography
from xgis_py.table.arrays import Bytes, Doubles

_BLUE, _RED, _PINK = (0, 70, 255, 255), (230, 0, 0, 255), (115, 0, 0, 128)
_BOX = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 17)).view(np.float64).reshape(-1, 2)
_STEPS = 16
"""Pieces of a tile's border, so that it can curve."""


class Sketch:
    def __init__(self, stage: Stage, ink: Ink, camera: Camera) -> None:
        self._stage, self._ink, self._camera = stage, ink, camera

    def collisions(self, shapes: Records) -> Iterator[Drawable]:
        """The room that each label takes in blue, and what those that are left out would need in red."""
        lines = []
        for placed, color in ((False, _PINK), (True, _BLUE)):
            own = shapes[shapes["placed"] == placed]
            low = np.stack([own["left"], own["top"]], 1)[:, None]
            high = np.stack([own["right"], own["bottom"]], 1)[:, None]
            boxes, circles = low + (high - low) * _BOX, low + own["radius"][:, None, None] * _CIRCLE
            lines += [
                self._lines(boxes[own["radius"] == 0], color),
                self._lines(circles[own["radius"] > 0], color),
            ]
        return self._drawable(lines)

    def tiles(self, typography: Typography) -> Iterator[Drawable]:
        """The borders of the vector tiles in view, and their numbers."""
        tiles, ratio = cover(self._camera), self._camera.pixel_ratio
        ids = np.array(tiles, np.float64).reshape(-1, 1, 3)
        border = np.concatenate([*np.linspace(_BOX[:-1], _BOX[1:], _STEPS, endpoint=False, axis=1), _BOX[:1]])
        borders = self._camera.project(to_lonlat((ids[..., 1:] + border) / 2 ** ids[..., :1]))
        parts = [self._lines(borders, _RED, 2)]
        for tile, corner in zip(tiles, borders[:, 0], strict=True):
            text = str(tile.wrapped())
            place = self._picture((text, ratio), lambda: typography.plate(text, 14, ratio, _RED[:3]))  # noqa: B023
            corners = np.round((corner + 2) * ratio) + place - place[0]
            parts.append(_quads(corners[None] / ratio, place[::3].ravel()))
        return self._drawable(parts)

    def _lines(self, paths: Doubles, color: tuple[int, ...], width: float = 1) -> Records:
        """`paths` is (lines, points, 2) screen pixels."""
        starts, ends = paths[:, :-1].reshape(-1, 2), paths[:, 1:].reshape(-1, 2)
        side = (ends - starts)[:, ::-1] * (-1, 1)
        side *= width / 2 / np.hypot(*side.T).clip(1e-9)[:, None]
        middle = self._picture(color, lambda: np.full((3, 3, 4), color, np.uint8)).mean(0)
        return _quads(
            np.stack([starts - side, ends - side, starts + side, ends + side], 1), np.tile(middle, 2)
        )

    def _picture(self, key: Hashable, pixels: Callable[[], Bytes]) -> Doubles:
        """Its four corners in the atlas."""
        x, y, width, height = self._stage.atlas.place(("debug", key), pixels)
        return np.array([(x, y), (x + width, y), (x, y + height), (x + width, y + height)], np.float64)

    def _drawable(self, parts: list[Records]) -> Iterator[Drawable]:
        if len(instances := join(parts, INSTANCE)):
            block = self._stage.add_block(np.ones(BLOCK_BYTES // 4, np.float32).tobytes())
            row = self._ink.add(instances, [0, len(instances)])
            yield Drawable(
                "debug", self._stage, [Batch(variant(SYMBOL_PIPELINE, VARYING=0), block, row, 1)], "labels"
            )


def _quads(corners: Doubles, texels: Doubles) -> Records:
    """`corners` is (quads, 4, 2) screen pixels, NaN behind the camera. `texels` is a box in the atlas."""
    corners = corners[np.isfinite(corners).all((1, 2))]
    quads = np.zeros(len(corners), INSTANCE)
    quads["xs"], quads["ys"], quads["ws"], quads["texels"] = corners[..., 0], corners[..., 1], 1, texels
    quads["scale"], quads["blur"], quads["opacity"], quads["kind"] = 1, 1, 1, SMOOTH | FILL
    return quads
