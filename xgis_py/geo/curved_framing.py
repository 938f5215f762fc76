"""Fitting a camera, and telling what it shows, in the projections other than Mercator."""

import dataclasses
import math

import numpy as np

from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.mercator import to_lonlat
from xgis_py.geo.projections.surface import Plane, Surface
from xgis_py.geo.survey import view_samples
from xgis_py.table.arrays import Doubles

_SHARE = 0.96
"""Of the room that the whole world takes up."""
_WORTH_CENTRING = 0.99
"""A view is centred unless that leaves less than this share of its scale."""
_STEPS = np.linspace(0, 1, 49)


def whole_world(camera: Camera, keeps_center: bool) -> tuple[tuple[float, float], float]:
    """The centre and zoom that show all that the projection can, from straight above."""
    surface, (longitude, latitude) = camera.surface, camera.center
    if isinstance(surface, Plane) and not (keeps_center or surface.projection.is_centred):
        latitude = 0
    camera = dataclasses.replace(camera, center=(longitude, latitude), zoom=0)
    top, right, bottom, left = camera.padding
    room = np.maximum(np.subtract(camera.size, (left + right, top + bottom)), 1) / 2 * _SHARE
    if isinstance(surface := camera.surface, Plane):
        radius = (room / np.add(surface.projection.half_size, (0, abs(surface.northing)))).min()
    else:
        sine = math.sin(math.atan(room.min() / camera.distance))
        radius = camera.distance * sine / (1 - sine)
    return camera.center, math.log2(radius / surface.radius) if surface else 0


def fit_places(
    camera: Camera, bounds: tuple[float, ...], padding: Padding, zooms: tuple[float, float]
) -> Camera:
    """The camera that shows `bounds` as large as fits, or as much of them as the projection can."""
    west, south, east, north = bounds
    east = min(east + 360 * (east < west), west + 360)
    places = np.stack(np.meshgrid(west + (east - west) * _STEPS, south + (north - south) * _STEPS), -1)
    middle = (south + north) / 2
    surface = dataclasses.replace(camera, zoom=0).surface
    centred = not isinstance(surface, Plane) or surface.projection.is_centred
    if centred and east - west > 270 and south * north > 0:
        middle = math.copysign(90, north)  # a ring round a pole
    camera = dataclasses.replace(camera, center=((west + east) / 2, middle), pitch=0, roll=0)
    top, right, bottom, left = np.add(padding, camera.padding)
    low, high = np.array((left, top)), np.subtract(camera.size, (right, bottom))
    _, widest = whole_world(dataclasses.replace(camera, padding=Padding(top, right, bottom, left)), True)

    def zoomed(camera: Camera) -> Camera:
        least, most = zooms
        for _ in range(24):
            trial = dataclasses.replace(camera, zoom=(least + most) / 2)
            screen = trial.project(places)
            hides = np.isnan(screen).any() and trial.zoom > widest
            fits = not (hides or (screen < low).any() or (screen > high).any())
            least, most = (trial.zoom, most) if fits else (least, trial.zoom)
        return dataclasses.replace(camera, zoom=least)

    camera = zoomed(camera)
    for _ in range(3):
        screen: Doubles = camera.project(places).reshape(-1, 2)
        miss = (screen.min(0) + screen.max(0) - low - high) / 2
        if not np.abs(miss).max() > 0.01:
            break
        longitude, latitude = camera.unproject(camera.project(camera.center) + miss).tolist()
        if math.isnan(longitude):
            break
        nearest = camera.center[0] + math.remainder(longitude - camera.center[0], 360)
        # Moving the central meridian would carry the ends of a whole turn across the cut.
        center = camera.center[0] if east - west > 350 else nearest, latitude
        trial = zoomed(dataclasses.replace(camera, center=center))
        if trial.pixels_per_metre < camera.pixels_per_metre * _WORTH_CENTRING:
            break
        camera = trial
    return camera


def curved_bounds(surface: Surface) -> tuple[float, float, float, float]:
    """West, south, east and north of what is in view. With a pole in it, that is every longitude."""
    camera, world = surface.camera, view_samples(surface).world
    if not len(world):
        return *camera.center, *camera.center
    (west, north), (east, south) = to_lonlat([world.min(0), world.max(0)]).tolist()
    poles = surface.to_screen(np.array([(0, -1), (0, 1)]) * (math.pi / 2 - 1e-7))
    sees_south, sees_north = (bool(it.all()) for it in (poles >= 0) & (poles <= camera.size))
    meets = not isinstance(surface, Plane) or surface.projection.is_centred
    if east - west > 359.9 or (meets and (sees_south or sees_north or east - west > 330)):
        west, east = -180.0, 180.0
    return west, -90.0 if sees_south else south, east, 90.0 if sees_north else north
