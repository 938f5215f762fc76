"""Getting pictures out. Each call waits for all the data that it shows."""

import contextlib
import io
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from xgis_py.api.base import guarded
from xgis_py.api.furnishing import Furnishing
from xgis_py.api.printing import Printing
from xgis_py.errors import XgisError
from xgis_py.export.images import is_stream, replacing
from xgis_py.export.overdraw import OverdrawReport
from xgis_py.export.picture import Picture, picture_format, write_picture
from xgis_py.export.pieces import SMALLEST_PIECE, Cut, bands, divide
from xgis_py.export.world_file import write_world_file
from xgis_py.frame.tally import Tally, summed
from xgis_py.furniture.stamp import stamped
from xgis_py.geo.camera import Camera
from xgis_py.geo.georeference import georeference
from xgis_py.gpu.readback import Reading
from xgis_py.renderer import FrameReport
from xgis_py.table.arrays import Bytes, Ints

DEBUG_VIEWS = ("overdraw", "collisions", "tiles")


class Output(Furnishing, Printing):
    _piece_size: int | None = None
    _final_frame: FrameReport | None = None
    _samples = 1
    _samples_are_users = False

    @property
    def samples(self) -> int:
        """1, or 4 for multisampling. May be set."""
        return self._samples

    @samples.setter
    def samples(self, samples: int) -> None:
        if samples not in (1, 4):
            raise XgisError(f"samples must be 1 or 4, not {samples!r}")
        self._samples, self._samples_are_users = int(samples), True
        self.redraw()

    @property
    def debug(self) -> str | None:
        """The debug view that is drawn, if any. May be set."""
        return self._debug

    @debug.setter
    def debug(self, view: str | None) -> None:
        if view is not None and view not in DEBUG_VIEWS:
            raise XgisError(f"debug must be None or one of {', '.join(DEBUG_VIEWS)}, not {view!r}")
        self._debug = view
        self.redraw()

    @property
    def last_frame(self) -> FrameReport | None:
        """What the latest frame did. None before the first."""
        return self._open_renderer.last_frame if self._open_renderer else self._final_frame

    @property
    def piece_size(self) -> int | None:
        """The most device pixels across that are drawn at once. May be set. None leaves it to xgis."""
        return self._piece_size

    @piece_size.setter
    def piece_size(self, pixels: int | None) -> None:
        if pixels is not None and not (isinstance(pixels, int) and pixels >= SMALLEST_PIECE):
            raise XgisError(f"piece_size is None or a whole number from {SMALLEST_PIECE} up, not {pixels!r}")
        self._piece_size = pixels

    @guarded
    def render(self) -> Bytes:
        """The picture as (height, width, 4) uint8, with straight alpha."""
        return self._picture().whole()

    @guarded
    def to_png(self) -> bytes:
        write_picture(file := io.BytesIO(), self._picture(), "png")
        return file.getvalue()

    @guarded
    def save(self, path: str | Path, world_file: bool = False) -> None:
        """Write a PNG, TIFF, JPEG or WebP, by the suffix. If that fails, any earlier file is left as it was.

        A TIFF is a GeoTIFF unless the view is pitched. `world_file` places any format, by files beside it.
        """
        if not isinstance(path, str | os.PathLike):
            raise XgisError(f"save takes a path, not {type(path).__name__}. to_png() gives a file's bytes")
        self._save(self._picture(), Path(path).expanduser(), world_file)

    @guarded
    def overdraw_counts(self) -> Ints:
        """(height, width): how many fragments the opaque pass draws on each pixel, exact up to 2,048."""
        return np.block([[self._count_fragments(cut.exact) for cut in row] for row in self._pieces()])

    @guarded
    def overdraw_report(self) -> OverdrawReport:
        """What `overdraw_counts` comes to, and each layer's part in it. Print it, or take `as_dict()`."""
        counts, costs = [], []
        for cut in itertools.chain(*self._pieces()):
            counts.append(self._count_fragments(cut.exact, tally := Tally()).ravel())
            costs += tally.costs(self._renderer.readback)
        return OverdrawReport.of(np.concatenate(counts), summed(costs))

    def _count_fragments(self, camera: Camera, tally: Tally | None = None) -> Ints:
        counts = self._renderer.draw(camera, debug="overdraw", tally=tally).color
        with self._renderer.readback.rows(counts.texture) as rows:
            return rows.view(np.float16)[:, : counts.size[0]].astype(np.int32)

    def _pieces(self) -> list[list[Cut]]:
        return divide(self._camera, self._piece_size, self._renderer.gpu.limits["max-texture-dimension-2d"])

    def _picture(self, now: float | None = None) -> Picture:
        """It is drawn as its bands are asked for, so use it before letting go of the lock."""
        camera, rows = self._camera, self._pieces()
        if camera.pitch and not camera.perspective:
            raise XgisError(
                f"a view without perspective looks straight down, not at a pitch of {camera.pitch:g}"
            )

        def draw(piece: Camera, after: Reading | None) -> Reading:
            return self._renderer.read(piece, self._samples, self._debug, after, now)

        def furnished() -> Iterator[Bytes]:
            stamps = self._stamps(camera)
            for row, band in zip(rows, bands(rows, draw, self._renderer.workers.helpers), strict=True):
                yield stamped(band, (it._replace(top=it.top - row[0].kept.top) for it in stamps))

        return Picture(camera.pixels, furnished, self.dpi)

    def _save(self, picture: Picture, path: Path, world_file: bool) -> None:
        format = "png" if not path.suffix and is_stream(path) else picture_format(path.suffix)
        # A picture that cannot be placed is an error only if its place was asked for.
        with contextlib.nullcontext() if world_file else contextlib.suppress(XgisError):
            picture = picture._replace(place=georeference(self._camera))
        with replacing(path) as file:
            write_picture(file, picture, format)
        if world_file and picture.place:
            write_world_file(path, picture.place)
