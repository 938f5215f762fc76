"""The room that a part takes on the screen, written as SHAPE records."""

import math
from typing import Any

from xgis_py.kernel import subkernel
from xgis_py.symbols.placement.boxes import Box
from xgis_py.symbols.placement.lens import to_screen
from xgis_py.symbols.placement.paths import Points
from xgis_py.symbols.records import Records

MOST_CIRCLES = 256


@subkernel
def set_box(shape: Any, plane: Any, box: Box, shift: complex, scale: float) -> None:
    """The upright box on the screen round one on the plane."""
    shape["left"] = shape["top"] = math.inf
    shape["right"] = shape["bottom"] = -math.inf
    shape["radius"] = 0.0
    for corner in range(4):
        u, v = box[2] if corner & 1 else box[0], box[3] if corner & 2 else box[1]
        x, y, _ = to_screen(plane, (u + shift.real) * scale, (v + shift.imag) * scale)
        shape["left"], shape["right"] = min(shape["left"], x), max(shape["right"], x)
        shape["top"], shape["bottom"] = min(shape["top"], y), max(shape["bottom"], y)


@subkernel
def set_circles(shapes: Records, first: int, plane: Any, path: Points, count: int, radius: float) -> int:
    """String circles along `path[:count]`, from `shapes[first]` on. Returns the end of them."""
    length = 0.0
    for i in range(count):
        x, y, w = to_screen(plane, path[i].real, path[i].imag)
        if not w > 0:
            return first
        path[i] = complex(x, y)
        length += abs(path[i] - path[i - 1]) if i else 0.0
    inset = min(radius / 4, length / 2)
    gaps = math.ceil(min((length - 2 * inset) / (2.5 * radius), MOST_CIRCLES - 1.0)) if radius > 0 else 0
    left, after = inset, 1
    for circle in range(gaps + 1):
        stretch = abs(path[after] - path[after - 1])
        while left > stretch and after < count - 1:
            left -= stretch
            after += 1
            stretch = abs(path[after] - path[after - 1])
        centre = path[after - 1] + (path[after] - path[after - 1]) * (left / max(stretch, 1e-9))
        shape = shapes[first + circle]
        shape["left"] = shape["right"] = centre.real
        shape["top"] = shape["bottom"] = centre.imag
        shape["radius"] = radius
        left += (length - 2 * inset) / max(gaps + 0.0, 1.0)
    return first + gaps + 1


@subkernel
def in_view(shape: Any, view: Any) -> bool:
    radius = shape["radius"]
    across = shape["right"] + radius >= view["west"] and shape["left"] - radius < view["east"]
    return bool(
        across and shape["bottom"] + radius >= view["north"] and shape["top"] - radius < view["south"]
    )
