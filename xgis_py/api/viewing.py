"""Moving the camera, and converting between places and pixels."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.api.base import PLACE, guarded
from xgis_py.api.projecting import Projecting
from xgis_py.errors import XgisError
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.geo.framing import Bounds, PaddingLike
from xgis_py.geo.georeference import Extent, crs_of, extent_of, georeference
from xgis_py.table.arrays import Doubles

_WORLD_VIEW = 2
"""A style's zoom up to this means to show the world, which each projection does at a zoom of its own."""


def _camera_part(name: str) -> Any:
    return property(
        lambda self: getattr(self.camera, name),
        lambda self, value: self.jump_to(**{name: value}),
        doc=f"The camera's {name}. May be set.",
    )


class Viewing(Projecting):
    center, zoom, bearing, pitch = map(_camera_part, ("center", "zoom", "bearing", "pitch"))
    roll, padding, fov = map(_camera_part, ("roll", "padding", "fov"))

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in logical pixels. May be set."""
        return self._camera.size

    @size.setter
    def size(self, size: Sequence[float]) -> None:
        self.resize(size)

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
        changes: dict[str, Any] = {"center": center, "zoom": zoom, "padding": padding, "fov": fov}
        changes |= {"bearing": bearing, "pitch": pitch, "roll": roll}
        self._camera = framing.moved(self._camera, **changes)
        self._users_parts |= {name for name, value in changes.items() if value is not None}

    @guarded
    def fit_bounds(self, bounds: Sequence[float], padding: PaddingLike = 0) -> None:
        """Show (west, south, east, north) as large as fits, from straight above, at the present bearing."""
        self._camera = framing.fitted(self._camera, bounds, padding)
        self._users_parts |= PLACE

    @guarded
    def resize(self, size: Sequence[float] | float, height: float | None = None) -> None:
        """Change the size in logical pixels, given as (width, height) or as two numbers."""
        self._camera = framing.moved(self._camera, size=size if height is None else (size, height))

    def project(self, lonlat: ArrayLike) -> Doubles:
        """Logical pixels from the top left, for one (longitude, latitude) or an (N, 2) array of them."""
        return self._camera.project(_pairs(lonlat))

    def unproject(self, point: ArrayLike) -> Doubles:
        """Longitude and latitude, for one (x, y) or an (N, 2) array of them. NaN off the map."""
        return self._camera.unproject(_pairs(point))

    def _start_at(self, view: dict[str, Any]) -> None:
        """The user's numbers are taken as they are, with the style's for the rest."""
        if view["zoom"] is not None:
            self._camera = self._with_style_camera(dataclasses.replace(self._camera, center=(0, 0)))
        if any(value is not None for value in view.values()):
            self.jump_to(**view)
            if view["zoom"] is None and self._wants_world():
                self._camera = framing.showing_world(self._camera, keeps_center=view["center"] is not None)

    def _follow_style_camera(self) -> None:
        self._follow_style_projection()
        if not self._users_parts:
            self._camera = framing.within_world(self._with_style_camera(self._camera))
            if self._wants_world():
                self._camera = framing.showing_world(self._camera, keeps_center=False)

    def _wants_world(self) -> bool:
        """A style's camera is taken as it is in the style's own projection, and in Mercator."""
        other = self._users_projection is not None and self._camera.projection != "mercator"
        return other and self._content.style.root("zoom", 0) <= _WORLD_VIEW

    def _with_style_camera(self, camera: Camera) -> Camera:
        root = self._content.style.root
        center = root("center")
        angles = {name: root(name) for name in ("bearing", "pitch", "roll")}
        angles["pitch"] = angles["pitch"] and min(angles["pitch"], 90)
        return framing.moved(camera, center=center and center[:2], zoom=root("zoom"), **angles)


def _pairs(values: ArrayLike) -> Doubles:
    try:
        pairs = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise XgisError(f"expected one pair of numbers or an (N, 2) array of them: {error}") from None
    if pairs.shape[-1:] != (2,):
        raise XgisError(f"expected one pair or an (N, 2) array of them, not shape {pairs.shape}")
    return pairs
