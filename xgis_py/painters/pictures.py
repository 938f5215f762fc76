"""Paint values that are pictures: patterns, dashes and colour ramps, each placed in the atlas once."""

import itertools
from collections.abc import Hashable, Sequence

import numpy as np

from xgis_py.gpu.atlas import Atlas, Rect
from xgis_py.style.context import Context
from xgis_py.style.property import Property
from xgis_py.table.arrays import Bytes, Doubles
from xgis_py.tiles.images import Images

NO_PICTURE = Rect(0, 0, 0, 0)
_ROW = 256


class Pictures:
    def __init__(self, atlas: Atlas, images: Images) -> None:
        self.atlas, self.images = atlas, images

    @property
    def version(self) -> Hashable:
        """Rectangles handed out stay right for as long as this stays the same."""
        return self.atlas.generation, self.images.version

    def pattern(self, name: str | None) -> Rect:
        """The image, inside a border of its opposite edges so that it repeats smoothly."""
        image = self.images.require(name) if name else None
        if image is None:
            return NO_PICTURE
        x, y, width, height = self.atlas.place(
            ("pattern", image), lambda: np.pad(premultiplied(image.rgba), ((1, 1), (1, 1), (0, 0)), "wrap")
        )
        return Rect(x + 1, y + 1, width - 2, height - 2)

    def pixel_ratio(self, name: str | None) -> float:
        image = self.images.get(name) if name else None
        return image.pixel_ratio if image else 1

    def dashes(self, lengths: Sequence[float] | None) -> Rect:
        if not lengths or sum(lengths) <= 0:
            return NO_PICTURE
        return self.atlas.place(("dashes", *lengths), lambda: _dash_picture(lengths))

    def ramp(self, colors: Property) -> Rect:
        """The colours for inputs from 0 to 1, in one row of 256."""

        def picture() -> Bytes:
            values = colors.evaluate(Context(ramp=np.linspace(0, 1, _ROW))).dense(_ROW)
            return color_bytes(values).reshape(1, _ROW, 4)

        return self.atlas.place(("ramp", colors.key), picture)

    def gradient(self, colors: Property) -> Rect:
        """A row of float32 inputs from 0 to 1, over a row of their colours.

        The inputs include both sides of every stop, so a step stays sharp on a line of any length.
        """

        def picture() -> Bytes:
            stops = np.array(colors.stops, np.float32).clip(0, 1)
            around = [np.nextafter(stops, np.float32(side)) for side in (0, 1)]
            inputs = np.unique(np.concatenate([np.linspace(0, 1, _ROW, dtype=np.float32), *around]))
            values = colors.evaluate(Context(ramp=inputs.astype(np.float64))).dense(len(inputs))
            return np.stack([inputs.view(np.uint8).reshape(-1, 4), color_bytes(values)])

        return self.atlas.place(("gradient", colors.key), picture)


def premultiplied(rgba: Bytes) -> Bytes:
    alpha = rgba[..., 3:]
    if alpha.min() == 255:
        return rgba
    return np.concatenate([(rgba[..., :3].astype(np.uint16) * alpha + 127) // 255, alpha], -1).astype(
        np.uint8
    )


def color_bytes(colors: Doubles) -> Bytes:
    return np.asarray((colors * 255 + 0.5).clip(0, 255), np.uint8)


def _dash_picture(lengths: Sequence[float]) -> Bytes:
    """For each stretch of one repeat, the start and the end of the nearest dash.

    Both are 16-bit numbers that span from -1 to 2 repeats. From them the shader gets the exact distance to
    a dash's edge, which a sampled distance field would blur for long patterns.
    """
    edges = np.array([0, *itertools.accumulate(lengths)]) / sum(lengths)
    one_repeat = edges[: len(edges) // 2 * 2].reshape(-1, 2)
    dashes: list[list[float]] = []
    for start, end in np.concatenate([one_repeat - 1, one_repeat, one_repeat + 1]).tolist():
        if dashes and start <= dashes[-1][1] + 1e-9:
            dashes[-1][1] = end
        else:
            dashes.append([start, end])
    spans = np.array(dashes)
    count = _ROW * min(1 + len(lengths) // 8, 16)
    nearest = np.searchsorted((spans[:-1, 1] + spans[1:, 0]) / 2, (np.arange(count) + 0.5) / count)
    return np.asarray(np.round((spans[nearest] + 1) / 3 * 65535), ">u2").view(np.uint8).reshape(-1, _ROW, 4)
