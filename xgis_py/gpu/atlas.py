"""One texture that holds every small picture: patterns, dashes, colour ramps, icons and glyphs."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
import wgpu

from xgis_py.errors import LimitError
from xgis_py.gpu.device import Gpu
from xgis_py.table.arrays import Bytes

_BUDGET = 2048 * 2048
"""Texels in use past which the atlas starts afresh, between frames."""


class Rect(NamedTuple):
    """Texels. They stay valid when the atlas grows."""

    x: int
    y: int
    width: int
    height: int


class Atlas:
    """Packs RGBA pictures on shelves, and uploads them together."""

    _view: wgpu.GPUTextureView | None
    _bottom: int
    _dirty: tuple[int, int]  # the rows that the GPU has yet to get
    _fresh: bool  # no frame has used it since it was emptied

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.generation = 0
        """Changes when the atlas is emptied, which voids every Rect given out before."""
        self._allowance = _BUDGET
        self._empty()

    def place(self, key: Hashable, pixels: Callable[[], Bytes]) -> Rect:
        """Where the picture called `key` is. `pixels` makes it, (height, width, 4), if it is new."""
        rect = self._rects.get(key)
        if rect is None:
            picture = pixels()
            x, y, width, height = rect = self._rects[key] = self._make_room(
                picture.shape[1], picture.shape[0]
            )
            self._pixels[y : y + height, x : x + width] = picture
            self._dirty = min(self._dirty[0], y), max(self._dirty[1], y + height)
        return rect

    def start_frame(self) -> None:
        """Drop everything if pictures that nobody may use any more have piled up."""
        used = self._bottom * self._pixels.shape[1]
        if self._fresh:
            # What a single frame needs is not waste, however much it is.
            self._allowance, self._fresh = max(_BUDGET, 2 * used), used == 0
        elif used > self._allowance:
            self.generation += 1
            self._empty()

    def upload(self) -> wgpu.GPUTextureView:
        """Send what is new to the GPU. The view is a new object only if the atlas has grown."""
        height, width, _ = self._pixels.shape
        if self._view is None or self._view.texture.size != (width, height, 1):
            usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
            texture = self._gpu.device.create_texture(
                size=(width, height, 1), format="rgba8unorm", usage=usage
            )
            self._view, self._dirty = texture.create_view(), (0, self._bottom)
        top, bottom = self._dirty
        if top < bottom:
            place = {"texture": self._view.texture, "origin": (0, top, 0)}
            self._gpu.queue.write_texture(
                place, self._pixels[top:bottom], {"bytes_per_row": width * 4}, (width, bottom - top, 1)
            )
            self._dirty = (1 << 30, 0)
        return self._view

    def _empty(self) -> None:
        self._rects: dict[Hashable, Rect] = {}
        self._shelves: dict[
            int, tuple[int, int]
        ] = {}  # by height: the open shelf's top, and its first free x
        self._pixels = np.zeros((256, 1024, 4), np.uint8)
        self._view = None
        self._bottom, self._dirty, self._fresh = 0, (1 << 30, 0), True

    def _make_room(self, width: int, height: int) -> Rect:
        shelf = height if height < 8 else -(-height // 8) * 8
        top, x = self._shelves.get(shelf, (0, 1 << 30))
        if x + width > self._pixels.shape[1]:
            top, x = self._bottom, 0
            self._grow(width, top + shelf)
            self._bottom += shelf
        self._shelves[shelf] = top, x + width
        return Rect(x, top, width, height)

    def _grow(self, width: int, height: int) -> None:
        limit = self._gpu.limits["max-texture-dimension-2d"]
        if max(width, height) > limit:
            raise LimitError(f"the style's images do not fit in this adapter's {limit}x{limit} texture")
        rows, columns, _ = self._pixels.shape
        more_rows = max(0, min(1 << (height - 1).bit_length(), limit) - rows)
        more_columns = max(0, min(1 << (max(width, height // 2) - 1).bit_length(), limit) - columns)
        if more_rows or more_columns:
            self._pixels = np.pad(self._pixels, ((0, more_rows), (0, more_columns), (0, 0)))
