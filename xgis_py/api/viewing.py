"""Moving the camera, and converting between places and pixels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.api.base import MapBase, guarded
from xgis_py.errors import XgisError
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.geo.framing import Bounds, PaddingLike
from xgis_py.geo.georeference import Extent, crs_of, extent_of, georeference
from xgis_py.table.arrays import Doubles


class Viewing(MapBase):
    @property
    def camera(self) -> Camera:
        """An immutable snapshot: `center`, `zoom`, `bearing`, `pitch`, `roll`, `padding`, `fov`, `size`."""
        return self._camera

    @property
    def bounds(self) -> Bounds:
        """West, south, east and north of what is in view. Longitudes run past 180 rather than wrap."""
        return framing.visible_bounds(self._camera)

    @property
    def crs(self) -> str:
        """The coordinate system of `extent` and `transform`, in a form that pyproj and GDAL read."""
        return crs_of(self._camera)

    @property
    def extent(self) -> Extent:
        """The picture's left, right, bottom and top in `crs`. A turned or pitched picture has none."""
        return extent_of(self._camera)

    @property
    def transform(self) -> tuple[float, ...]:
        """rasterio's (a, b, c, d, e, f): x = a * column + b * row + c, and y likewise. Not when pitched."""
        return tuple(georeference(self._camera).matrix.ravel().tolist())

    @guarded
    def jump_to(
        self,
        *,
        center: Sequence[float] | None = None,
        zoom: float | None = None,
        bearing: float | None = None,
        pitch: float | None = None,
        roll: float | None = None,
        padding: PaddingLike | None = None,
        fov: float | None = None,
    ) -> None:
        """Change the parts that are given. `center` is (longitude, latitude); angles are degrees."""
        changes = {"center": center, "zoom": zoom, "bearing": bearing, "pitch": pitch, "roll": roll}
        self._camera = framing.moved(self._camera, **changes, padding=padding, fov=fov)
        self._camera_is_users = True

    @guarded
    def fit_bounds(self, bounds: Sequence[float], padding: PaddingLike = 0) -> None:
        """Show (west, south, east, north) as large as fits, from straight above, at the present bearing."""
        self._camera = framing.fitted(self._camera, bounds, padding)
        self._camera_is_users = True

    @guarded
    def resize(self, size: Sequence[float] | float, height: float | None = None) -> None:
        """Change the size in logical pixels, given as (width, height) or as two numbers."""
        self._camera = framing.moved(self._camera, size=size if height is None else (size, height))

    def project(self, lonlat: ArrayLike) -> Doubles:
        """Logical pixels from the top left, for one (longitude, latitude) or an (N, 2) array of them."""
        return self._camera.project(_pairs(lonlat))

    def unproject(self, point: ArrayLike) -> Doubles:
        """Longitude and latitude, for one (x, y) or an (N, 2) array of them. NaN above the horizon."""
        return self._camera.unproject(_pairs(point))

    def _start_at(self, view: dict[str, Any]) -> None:
        """The user's numbers are taken as they are, with the style's for the rest."""
        if view["zoom"] is not None:
            self._camera = self._with_style_camera(Camera(self._camera.size, self._camera.pixel_ratio))
        if any(value is not None for value in view.values()):
            self.jump_to(**view)

    def _follow_style_camera(self) -> None:
        if not self._camera_is_users:
            self._camera = framing.within_world(self._with_style_camera(self._camera))

    def _with_style_camera(self, camera: Camera) -> Camera:
        root = self._content.style.root
        center = root("center")
        angles = {name: root(name) for name in ("bearing", "pitch", "roll")}
        return framing.moved(camera, center=center and center[:2], zoom=root("zoom"), **angles)


def _pairs(values: ArrayLike) -> Doubles:
    pairs = np.asarray(values, np.float64)
    if pairs.shape[-1:] != (2,):
        raise XgisError(f"expected one pair or an (N, 2) array of them, not shape {pairs.shape}")
    return pairs
