"""Getting pictures out. Each call waits for all the data that it shows."""

from pathlib import Path

import numpy as np

from xgis_py.api.base import guarded
from xgis_py.api.furnishing import Furnishing
from xgis_py.errors import XgisError
from xgis_py.export.images import encode, image_format, write_whole
from xgis_py.export.overdraw import OverdrawReport
from xgis_py.export.pixels import straight_rgba
from xgis_py.frame.tally import Tally
from xgis_py.furniture.stamp import stamped
from xgis_py.geo.camera import Camera
from xgis_py.renderer import FrameReport
from xgis_py.table.arrays import Bytes, Ints

DEBUG_VIEWS = ("overdraw", "collisions", "tiles")


class Output(Furnishing):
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
        return self._open_renderer.last_frame if self._open_renderer else None

    def render(self) -> Bytes:
        """The picture as (height, width, 4) uint8, with straight alpha."""
        return self._pixels(self._camera)

    def to_png(self) -> bytes:
        return encode(self.render(), "png")

    def save(self, path: str | Path) -> None:
        """Write a PNG, JPEG or WebP, by the suffix. If that fails, any earlier file is left as it was."""
        format = image_format(Path(path).suffix)
        write_whole(Path(path), encode(self.render(), format))

    @guarded
    def overdraw_counts(self) -> Ints:
        """(height, width): how many fragments the opaque pass draws on each pixel, exact up to 2,048."""
        return self._count_fragments()

    @guarded
    def overdraw_report(self) -> OverdrawReport:
        """What `overdraw_counts` comes to, and each layer's part in it. Print it, or take `as_dict()`."""
        tally = Tally()
        return OverdrawReport.of(self._count_fragments(tally), tally.costs(self._renderer.readback))

    def _count_fragments(self, tally: Tally | None = None) -> Ints:
        counts = self._renderer.draw(self._camera, debug="overdraw", tally=tally).color
        with self._renderer.readback.rows(counts.texture) as rows:
            return rows.view(np.float16)[:, : counts.size[0]].astype(np.int32)

    @guarded
    def _pixels(self, camera: Camera) -> Bytes:
        output = self._renderer.draw(camera, self._samples, self._debug).output
        with self._renderer.readback.rows(output.texture) as rows:
            return stamped(straight_rgba(rows, output.size[0]), self._stamps(camera))
