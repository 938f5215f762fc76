"""The room that a part takes on the screen, written as SHAPE records."""

import math
from typing import Any

from xgis_py.kernel import subkernel, wide
from xgis_py.symbols.placement.boxes import Box, icon_box, is_fitted, padded
from xgis_py.symbols.placement.lens import Lens, to_screen
from xgis_py.symbols.placement.paths import Desk, Points, follow, length_of, set_out
from xgis_py.symbols.records import TEXT, Records
from xgis_py.symbols.text.shapes import ONE_EM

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
def set_icon(
    shape: Any,
    symbol: Any,
    rule: Any,
    supplies: Any,
    plane: Any,
    vertical: bool,
    shift: complex,
    scale: float,
) -> None:
    image, icon = supplies.images[symbol["image"]], symbol["icon"]
    block = supplies.blocks[symbol["column"] if vertical else symbol["block"]]
    box, angle = icon_box(symbol, rule, image, block), icon["angle"] + 0.0
    if is_fitted(symbol, rule):
        box = box[0] - image["left"], box[1] - image["top"], box[2] + image["right"], box[3] + image["bottom"]
        angle = symbol["text"]["angle"] + math.pi / 2 if vertical else angle
    box = padded(box, icon["layout"] + 0.0, icon, angle)
    set_box(shape, plane, box, shift * (symbol["text"]["layout"] / ONE_EM), scale)


@subkernel
def string_circles(
    symbol: Any, rule: Any, supplies: Any, lens: Lens, index: int, desk: Desk, shapes: Records, first: int
) -> int:
    """Circles from the text's first glyph to its last. Returns the end of them: `first` if it has no room."""
    text, block, plane, path = symbol["text"], supplies.blocks[symbol["block"]], desk.planes[TEXT], desk.path
    nearness = 0.5 + 0.5 * lens.views[0]["distance"] / plane["w"]
    size = (text["low"] + (text["high"] - text["low"]) * rule["blend"]) / ONE_EM
    size = size / nearness if rule["pitches"] else size * nearness
    count = wide(0)
    set_out(symbol, desk.walks, text["dy"] * size)
    for side in range(2):
        glyph = supplies.glyphs[block["end"] - 1 if side else block["start"]]
        along = glyph["x"] + (glyph["slack"] + glyph["advance"]) / 2 - text["across"] * block["width"]
        row, end = follow(symbol, lens.grounds[index], plane, lens.points, desk, (along + text["dx"]) * size)
        if row < 0:
            return first
        # The path runs in from the first glyph, and then out to the last.
        corners = row // 2
        for i in range(corners):
            path[count + i if side else corners - i] = desk.stretches[row % 2 + 2 * i + 2]["start"]
        path[count + corners if side else 0] = end
        count += corners + 1
    radius = max(block["height"] + 0.0, 10.0) * text["layout"] / ONE_EM / 2 * nearness + text["top"]
    return _set_circles(shapes, first, plane, path, count, radius)


@subkernel
def _set_circles(shapes: Records, first: int, plane: Any, path: Points, count: int, radius: float) -> int:
    """String circles along `path[:count]`, from `shapes[first]` on. Returns the end of them."""
    length = 0.0
    for i in range(count):
        x, y, w = to_screen(plane, path[i].real, path[i].imag)
        if not w > 0:
            return first
        path[i] = complex(x, y)
        length += length_of(path[i] - path[i - 1]) if i else 0.0
    inset = min(radius / 4, length / 2)
    gaps = math.ceil(min((length - 2 * inset) / (2.5 * radius), MOST_CIRCLES - 1.0)) if radius > 0 else 0
    left, after = inset, 1
    for circle in range(gaps + 1):
        stretch = length_of(path[after] - path[after - 1])
        while left > stretch and after < count - 1:
            left -= stretch
            after += 1
            stretch = length_of(path[after] - path[after - 1])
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
