"""Dividing a picture that is too large for one target into pieces, and joining them into bands."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, wait
from typing import NamedTuple

import numpy as np

from xgis_py.errors import LimitError
from xgis_py.export.pixels import room_for, straight_rgba
from xgis_py.geo.camera import Camera, Piece
from xgis_py.gpu.readback import Reading
from xgis_py.limits import PICTURE_PIXELS, PICTURE_SIDE
from xgis_py.table.arrays import Bytes
from xgis_py.tiles.jobs import HELPERS

BAND_STEP = 16
"""Every band but the last has a multiple of this many rows."""
SMALLEST_PIECE = 64
_APRON = BAND_STEP
"""Pixels that are drawn round a piece and thrown away, for whatever reads its neighbours."""
_USUAL_PIECE = 2048
_LARGEST_WHOLE = 4096 * 4096
"""Pixels. Larger targets may be allowed, but they take gigabytes and are no faster."""
_STRIP_PIXELS = 500_000
"""Fewer are copied in less time than it takes to hand them to another thread."""

Draw = Callable[[Camera, Reading | None], Reading]
"""Draws a frame after another, as `Renderer.read` does."""


class Cut(NamedTuple):
    camera: Camera
    """What to draw. All of one picture's have the same size, so they share their targets."""
    drawn: Piece
    kept: Piece

    @property
    def exact(self) -> Camera:
        """The camera of just what is kept."""
        return self.camera if self.kept == self.drawn else self.camera.cut(self.kept)


def check_picture_size(camera: Camera) -> None:
    for width, height in (camera.pixels, camera.size):
        if max(width, height) > PICTURE_SIDE or width * height > PICTURE_PIXELS:
            raise LimitError(
                f"a picture of {width:,.0f} x {height:,.0f} pixels is past the limit "
                f"of {PICTURE_SIDE:,} a side and {PICTURE_PIXELS:,} in all"
            )


def divide(camera: Camera, piece_size: int | None, texture_limit: int) -> list[list[Cut]]:
    """Rows of pieces, each at most `piece_size` pixels a side. A picture that needs no cutting is one."""
    check_picture_size(camera)
    width, height = camera.pixels
    fits = max(width, height) <= min(piece_size or texture_limit, texture_limit)
    if fits and (piece_size or width * height <= _LARGEST_WHOLE):
        return [[Cut(camera, Piece(0, 0, width, height), Piece(0, 0, width, height))]]
    side = min(piece_size or _USUAL_PIECE, texture_limit)

    def cut(across: tuple[range, range], down: tuple[range, range]) -> Cut:
        drawn, kept = (Piece(x.start, y.start, len(x), len(y)) for x, y in zip(across, down, strict=True))
        return Cut(camera.cut(drawn), drawn, kept)

    return [[cut(across, down) for across in _spans(width, side)] for down in _spans(height, side)]


def bands(rows: list[list[Cut]], draw: Draw, helpers: Executor) -> Iterator[Bytes]:
    """For each row of pieces, (height, the picture's width, 4) with straight alpha."""
    for row in rows:
        if len(row) == 1:
            yield _kept(row[0], draw(row[0].camera, None), helpers)
            continue
        band = np.empty((row[0].kept.height, sum(it.kept.width for it in row), 4), np.uint8)
        # A piece is laid out while the GPU draws the one before.
        reading = draw(row[0].camera, None)
        for cut, next_cut in zip(row, [*row[1:], None], strict=True):
            ready, reading = reading, draw(next_cut.camera, reading) if next_cut else reading
            band[:, cut.kept.left :][:, : cut.kept.width] = _kept(cut, ready, helpers)
        yield band


def _kept(cut: Cut, reading: Reading, helpers: Executor) -> Bytes:
    _, drawn, kept = cut
    out = room_for(kept.width, kept.height)  # while the GPU is still drawing
    step = max(math.ceil(kept.height / HELPERS), _STRIP_PIXELS // kept.width)
    with reading as rows:

        def copy(top: int) -> None:
            strip = out[top : top + step]
            straight_rgba(
                rows[kept.top - drawn.top + top :][: len(strip)], kept.width, kept.left - drawn.left, strip
            )

        others = [helpers.submit(copy, top) for top in range(step, kept.height, step)]
        try:
            copy(0)
        finally:
            wait(others)  # They read the mapped memory itself.
    for future in others:
        future.result()
    return out


def _spans(length: int, side: int) -> Iterator[tuple[range, range]]:
    """Along one axis, what each piece draws and what it keeps."""
    if length <= side:
        yield range(length), range(length)
        return
    count = math.ceil(length / (side // BAND_STEP * BAND_STEP - 2 * _APRON))
    step = math.ceil(length / count / BAND_STEP) * BAND_STEP
    size = step + 2 * _APRON
    for start in range(0, length, step):
        first = min(max(start - _APRON, 0), length - size)
        yield range(first, first + size), range(start, min(start + step, length))
