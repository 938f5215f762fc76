"""What a map on paper needs: a size in millimetres, a resolution, a scale, and a clean edge."""

import dataclasses
import math
from collections.abc import Sequence

from xgis_py.api.base import guarded
from xgis_py.api.viewing import Viewing
from xgis_py.errors import XgisError
from xgis_py.export.paper import LOGICAL_DPI, MM_PER_INCH, paper_pixels, positive, to_scale
from xgis_py.furniture.plates import metres_per_pixel
from xgis_py.geo import framing


class Printing(Viewing):
    _is_print = False

    @guarded
    def set_paper(self, paper: str | Sequence[float], dpi: float = 300) -> None:
        """Make the picture fill `paper`: a width and height in millimetres, or a name such as "A4 landscape".

        Text and lines keep the size that they have on a screen, where an inch has 96 logical pixels.
        """
        ratio = positive(dpi, "dpi") / LOGICAL_DPI
        size = [side / ratio for side in paper_pixels(paper, dpi)]
        self._camera = framing.moved(self._camera, size=size, pixel_ratio=ratio)
        self.dpi = dpi
        self._follow_style_camera()

    @property
    def dpi(self) -> float | None:
        """96 times the pixel ratio. None, and not written to files, until it, `scale` or the paper is set."""
        return round(self._camera.pixel_ratio * LOGICAL_DPI, 9) if self._is_print else None

    @dpi.setter
    @guarded
    def dpi(self, dpi: float) -> None:
        self._camera = framing.moved(self._camera, pixel_ratio=positive(dpi, "dpi") / LOGICAL_DPI)
        self._content.set_pixel_ratio(self._camera.pixel_ratio)
        self._is_print = True

    @property
    def scale(self) -> float:
        """25000 for 1:25,000: on paper, across the centre. Setting it, to either form, sets the zoom."""
        return metres_per_pixel(self._camera) * 1000 * LOGICAL_DPI / MM_PER_INCH

    @scale.setter
    @guarded
    def scale(self, scale: float | str) -> None:
        wanted = to_scale(scale)
        zoom = self._camera.zoom + math.log2(self.scale / wanted)
        if not framing.MIN_ZOOM <= zoom <= framing.MAX_ZOOM:
            raise XgisError(f"no zoom from {framing.MIN_ZOOM} to {framing.MAX_ZOOM} gives 1:{wanted:,g} here")
        self.jump_to(zoom=zoom)
        self._is_print = True

    @property
    def perspective(self) -> bool:
        """Set it to False to look straight down on every part of the map, so that no building leans."""
        return self._camera.perspective

    @perspective.setter
    @guarded
    def perspective(self, perspective: bool) -> None:
        self._camera = dataclasses.replace(self._camera, perspective=bool(perspective))

    @property
    def whole_labels(self) -> bool:
        """Set it to True to leave out the labels and icons that the picture's edges would cut."""
        return self._camera.whole_labels

    @whole_labels.setter
    @guarded
    def whole_labels(self, whole: bool) -> None:
        self._camera = dataclasses.replace(self._camera, whole_labels=bool(whole))
