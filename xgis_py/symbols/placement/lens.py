"""The one place where labels are projected.

Placing and drawing know nothing of the projection. They get each point of a line on the screen, and for each
anchor the plane that touches the ground there. Places on the screen are homogeneous: logical pixels times w,
and w, which is the depth, and not positive for what cannot be seen.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.projections.surface import Surface
from xgis_py.kernel import kernel, subkernel
from xgis_py.symbols.records import Records, Symbols, record
from xgis_py.table.arrays import Doubles

VIEW_PADDING = 100.0
"""Pixels round the view in which labels still take part, so that they do not jump as they come in."""

# The point (u, v) of a plane is on the screen at u * (ux, uy, uw) + v * (vx, vy, vw) + (x, y, w).
PLANE = record(ux="f8", uy="f8", uw="f8", vx="f8", vy="f8", vw="f8", x="f8", y="f8", w="f8")

VIEW = record(
    west="f8",  # the screen and its padding
    north="f8",
    east="f8",
    south="f8",
    distance="f8",  # w at the centre
    flatness="f8",  # the cosine of the pitch
    right="c16",  # the directions on the ground that look right and down
    down="c16",
)


class Lens(NamedTuple):
    grounds: Records
    """A PLANE for each symbol, in ground pixels east and south of its anchor."""
    points: Doubles
    """(n, 3): the points of their lines."""
    views: Records
    """One VIEW."""
    footings: Records
    """Where the ground curves, a PLANE for each symbol's icon and text, after translation. Else empty."""


def through_camera(symbols: Symbols, rules: Records, camera: Camera) -> Lens:
    flatness, roll = math.cos(math.radians(camera.pitch)), math.radians(camera.roll)
    north = complex(math.cos(math.radians(camera.bearing)), math.sin(math.radians(camera.bearing)))
    right = north * complex(flatness * math.cos(roll), math.sin(roll))
    down = north * complex(-flatness * math.sin(roll), math.cos(roll))
    bounds = -VIEW_PADDING, -VIEW_PADDING, camera.size[0] + VIEW_PADDING, camera.size[1] + VIEW_PADDING
    view = (*bounds, camera.distance, flatness, right / abs(right), down / abs(down))
    if camera.surface:
        return _on_surface(symbols, rules, camera.surface, view)
    return _on_flat(symbols, camera.ground_to_screen, camera.world_center, camera.world_size, view)


def over_square(symbols: Symbols, corner: Doubles, world_size: float, bounds: tuple[float, ...]) -> Lens:
    """Straight down, with `corner`, in world units, at the screen's origin."""
    return _on_flat(symbols, np.eye(3), corner.tolist(), world_size, (*bounds, 1, 1, 1, 1j))


def translated_anchors(symbols: Records, rules: Records, camera: Camera) -> Doubles:
    """(n, 2, 2): world units for each symbol's icon and text."""
    shifts = np.array([[rules[part][way] for way in ("east", "south")] for part in ("icon", "text")])
    anchors = np.stack([symbols["x"], symbols["y"]], 1)[:, None]
    return np.asarray(anchors + shifts.transpose(2, 0, 1)[symbols["rule"]] / camera.world_size)


def _on_surface(symbols: Symbols, rules: Records, surface: Surface, view: Any) -> Lens:
    """A line ends where it leaves the map: no label fits past a point that is NaN."""
    anchors = np.stack([symbols.records["x"], symbols.records["y"]], 1)
    *plane, shown = surface.tangents(surface.from_world(anchors))
    grounds = np.stack(plane, 1)
    grounds[~shown, 2, 2] = -1
    footings = grounds.repeat(2, 0)
    places = translated_anchors(symbols.records, rules, surface.camera).reshape(-1, 2)
    if (moved := (places != anchors.repeat(2, 0)).any(1)).any():
        footings[moved] = np.stack(surface.tangents(surface.from_world(places[moved]))[:3], 1)
    points, shown = surface.to_homogeneous(surface.from_world(symbols.points))
    points[~shown & (points[:, 2] > 0)] = np.nan
    return Lens(
        grounds.reshape(-1).view(PLANE), points, np.array([view], VIEW), footings.reshape(-1).view(PLANE)
    )


def _on_flat(symbols: Symbols, matrix: Doubles, origin: Any, world_size: float, view: Any) -> Lens:
    """`matrix` leads to the screen from ground pixels, which are counted from `origin` in world units."""
    grounds, points = np.empty((len(symbols.records), 3, 3)), np.empty((len(symbols.points), 3))
    _project(*symbols, matrix, (*origin, world_size), grounds, points)
    return Lens(np.frombuffer(grounds, PLANE), points, np.array([view], VIEW), np.empty(0, PLANE))


@kernel
def _project(
    symbols: Records, lines: Doubles, matrix: Doubles, ground: Any, grounds: Doubles, points: Doubles
) -> None:
    """Fill a lens's `grounds`, as (symbols, 3, 3), and its `points`."""
    west, north, world_size = ground
    for axis in range(3):
        u, v, origin = matrix[axis, 0], matrix[axis, 1], matrix[axis, 2]
        for i in range(len(symbols)):
            x, y = (symbols[i]["x"] - west) * world_size, (symbols[i]["y"] - north) * world_size
            grounds[i, 0, axis], grounds[i, 1, axis], grounds[i, 2, axis] = u, v, x * u + y * v + origin
        for i in range(len(lines)):
            x, y = (lines[i, 0] - west) * world_size, (lines[i, 1] - north) * world_size
            points[i, axis] = x * u + y * v + origin


@subkernel
def stand(plane: Any, lens: Lens, part: int, alignment: Any, translation: Any) -> None:
    """Set `plane` to the one that a part lies on, in pixels from its anchor.

    `part` is twice the symbol's number, plus ICON or TEXT. The last two are rules.
    """
    ground, view = lens.grounds[part // 2], lens.views[0]
    east, south = translation["east"] + 0.0, translation["south"] + 0.0
    if len(lens.footings):
        ground, east, south = lens.footings[part], 0.0, 0.0
    plane["x"] = ground["x"] + east * ground["ux"] + south * ground["vx"]
    plane["y"] = ground["y"] + east * ground["uy"] + south * ground["vy"]
    plane["w"] = w = ground["w"] + east * ground["uw"] + south * ground["vw"]
    if alignment["pitches"]:
        u = 1 + 0j if alignment["rotates"] else view["right"]
        v = 1j if alignment["rotates"] else view["down"]
        plane["ux"] = u.real * ground["ux"] + u.imag * ground["vx"]
        plane["uy"] = u.real * ground["uy"] + u.imag * ground["vy"]
        plane["uw"] = u.real * ground["uw"] + u.imag * ground["vw"]
        plane["vx"] = v.real * ground["ux"] + v.imag * ground["vx"]
        plane["vy"] = v.real * ground["uy"] + v.imag * ground["vy"]
        plane["vw"] = v.real * ground["uw"] + v.imag * ground["vw"]
    else:
        x, y = 1.0, 0.0
        if alignment["rotates"]:
            x, y = ground["ux"] * w - plane["x"] * ground["uw"], ground["uy"] * w - plane["y"] * ground["uw"]
        scale = w / math.sqrt(x * x + y * y)
        plane["ux"] = plane["vy"] = x * scale
        plane["uy"], plane["vx"] = y * scale, -y * scale
        plane["uw"] = plane["vw"] = 0.0


@subkernel
def to_screen(plane: Any, u: float, v: float) -> tuple[float, float, float]:
    """A point of the plane in logical pixels, and its w."""
    w = u * plane["uw"] + v * plane["vw"] + plane["w"]
    x, y = u * plane["ux"] + v * plane["vx"] + plane["x"], u * plane["uy"] + v * plane["vy"] + plane["y"]
    return x / w, y / w, w
