"""The quads of the symbols that are shown: one for each glyph, and for each piece of an icon."""

import math
from typing import Any

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.symbols.placement.boxes import Box, icon_box, is_fitted
from xgis_py.symbols.placement.lens import Lens, stand, to_screen
from xgis_py.symbols.placement.paths import Desk, follow, set_out
from xgis_py.symbols.placement.place import Scene
from xgis_py.symbols.records import ICON, NONE, TEXT, Records, record
from xgis_py.symbols.text.glyphs import SDF_BORDER
from xgis_py.symbols.text.shapes import BASELINE, ONE_EM
from xgis_py.table.arrays import Longs

QUAD = record(
    color="i8",  # four bytes that replace the layer's colour, or NONE
    corners=("f4", (4, 3)),  # screen pixels and w: top left, top right, bottom left, bottom right
    source=("f4", 4),  # the part of the picture, in its logical pixels
    picture="i4",  # a row of the glyph table
    symbol="i4",
    scale="f4",  # pixels for each of the picture's, for the width of halos and edges
    blur="f4",  # how much further its edges must be smoothed, for lying tilted on the map
    opacity="f4",
    part="u1",
    crisp="?",
)


def build_quads(scene: Scene, verdicts: Records) -> Records:
    """In the order of the symbols. A text whose line is too short for it has none."""
    shown = (verdicts["text"] + verdicts["icon"]).nonzero()[0]
    room = 24 * len(shown) + 1
    while True:
        quads = np.empty(room, QUAD)
        count = _build(scene, verdicts, shown, Desk.for_lens(scene.lens), quads)
        if count != NONE:
            return quads[:count]
        room *= 4


@kernel
def _build(scene: Scene, verdicts: Records, shown: Longs, desk: Desk, quads: Records) -> int:
    """Returns the number of quads, or NONE if they ran out."""
    symbols, rules, supplies, lens = scene
    view, plane, count = lens.views[0], desk.planes[0], wide(0)
    for job in range(2 * len(shown)):
        index, is_text = shown[job // 2], job % 2 == TEXT
        symbol, verdict, ground = symbols[index], verdicts[index], lens.grounds[index]
        rule, opacity = rules[symbol["rule"]], verdict["text"] if is_text else verdict["icon"]
        if opacity == 0 or not ground["w"] > 0:
            continue
        part, part_rule = (symbol["text"], rule["text"]) if is_text else (symbol["icon"], rule["icon"])
        stand(plane, lens, 2 * index + job % 2, part_rule, part_rule)
        depth = plane["w"] / view["distance"]
        nearness, size = 0.5 + 0.5 / depth, _size(part, part_rule)
        scale = size / ONE_EM if is_text else size
        if not rule["ignores_distance"]:
            scale *= min(0.5 + 0.5 * depth if part_rule["pitches"] else nearness, 4.0)
        stride = size / ONE_EM * (1 / nearness if part_rule["pitches"] else nearness)

        vertical, sense = verdict["vertical"], 1.0
        if part_rule["follows"]:
            set_out(symbol, desk.walks, part["dy"] * stride)
            if part_rule["keeps_upright"]:
                vertical, sense = _reading(symbol, is_text, supplies, lens, index, plane, desk, stride)
        block = supplies.blocks[symbol["column"] if vertical else symbol["block"]]
        origin, heading = 0j, 1 + 0j
        if is_text or is_fitted(symbol, rule):
            near = 0.5 + 0.5 * view["distance"] / ground["w"] if part_rule["pitches"] else nearness
            origin = verdict["shift"] * (_size(symbol["text"], rule["text"]) / ONE_EM * near)
            heading = 1j if verdict["vertical"] else heading
        offset, turn = (
            complex(part["dx"], part["dy"]),
            complex(math.cos(part["angle"]), math.sin(part["angle"])),
        )

        image, first = supplies.images[symbol["image"]], count
        columns, rows = image["first_y"] - image["first_x"] - 1, image["end_y"] - image["first_y"] - 1
        pieces = block["end"] - block["start"] if is_text else columns * rows
        if count + pieces > len(quads):
            return NONE
        justify = 0.0 if verdict["vertical"] else symbol["justify"]
        justify = verdict["across"] if justify == NONE else justify
        for piece in range(pieces):
            quad, glyph = quads[count], supplies.glyphs[block["start"] + piece * is_text]
            middle = 0j
            if is_text:
                if supplies.metrics[glyph["id"]]["width"] == 0:
                    continue
                x = glyph["x"] + justify * glyph["slack"] + glyph["advance"] / 2
                middle = complex(
                    x - part["across"] * block["width"], glyph["y"] - part["down"] * block["anchor_height"]
                )
            if part_rule["follows"]:
                along = (offset.real + middle.real * sense) * stride
                row, origin = follow(symbol, ground, plane, lens.points, desk, along)
                if row < 0:
                    count = first
                    break
                heading = desk.stretches[row]["heading"] * sense if part_rule["rotates"] else 1 + 0j
                origin += heading * 1j * (middle.imag * scale)
                middle = 0j
            else:
                middle += offset
            if is_text:
                axis = heading * turn * scale
                _set_glyph(quad, plane, origin + axis * middle, axis, glyph, supplies.metrics[glyph["id"]])
                quad["color"] = supplies.colors[block["start"] + piece]
            else:
                box = icon_box(symbol, rule, image, block)
                _set_piece(quad, plane, origin, heading * turn, (box, scale), image, supplies.cuts, piece)
            quad["symbol"], quad["part"], quad["opacity"] = index, TEXT if is_text else ICON, opacity
            quad["scale"], quad["crisp"] = scale, part_rule["crisp"] and view["flatness"] == 1
            quad["blur"] = depth / view["flatness"] if part_rule["pitches"] else 1.0
            count += 1
    return count


@subkernel
def _size(part: Any, rule: Any) -> Any:
    return part["low"] + (part["high"] - part["low"]) * rule["blend"]


@subkernel
def _reading(
    symbol: Any, is_text: bool, supplies: Any, lens: Lens, index: int, plane: Any, desk: Desk, stride: float
) -> tuple[bool, float]:
    """Whether a part along a line is set vertically, and -1 if it must run against the line to be read."""
    part, block = symbol["text"] if is_text else symbol["icon"], supplies.blocks[symbol["block"]]
    run = rise = 0.0
    # A lone glyph goes by the way ahead, as in MapLibre: on a curve, the way behind would cancel that.
    lead = 0.02 * (block["end"] - block["start"] == 1)
    for side in range(-1, 2, 2):
        along = 0.0
        if is_text:
            glyph = supplies.glyphs[block["start"] if side < 0 else block["end"] - 1]
            along = glyph["x"] + (glyph["slack"] + glyph["advance"]) / 2 - part["across"] * block["width"]
        along = (along + part["dx"]) * stride + lead + side * 0.01
        row, end = follow(symbol, lens.grounds[index], plane, lens.points, desk, along)
        if row < 0:
            return False, 1.0
        x, y, _ = to_screen(plane, end.real, end.imag)
        run, rise = run + side * x, rise + side * y
    vertical = is_text and symbol["column"] != NONE and abs(rise) > abs(run)
    return vertical, -1.0 if (rise if vertical else run) < -1e-6 else 1.0


@subkernel
def _set_glyph(quad: Any, plane: Any, origin: complex, axis: complex, glyph: Any, metrics: Any) -> None:
    """`origin` is the middle of the glyph's advance, and `axis` a glyph pixel along the text."""
    border = 1.0 if metrics["image"] else SDF_BORDER + 1.0
    source = -border, -border, metrics["width"] + border, metrics["height"] + border
    half, scale = glyph["advance"] / 2, glyph["scale"] + 0.0
    corner = complex(metrics["left"] * scale - half, -metrics["top"] * scale)
    if glyph["upright"]:
        lift = half - ONE_EM / 2 if metrics["image"] else 0.0
        origin += axis * complex(-half - ONE_EM - BASELINE, lift - BASELINE)
        axis *= -1j
    _set_quad(quad, plane, origin + axis * corner, axis * scale, source, source)
    quad["picture"] = glyph["id"]


@subkernel
def _set_piece(
    quad: Any, plane: Any, origin: complex, axis: complex, size: Any, image: Any, cuts: Records, piece: int
) -> None:
    """One of the pieces that an icon is cut into. `size` is its box and the scale of that."""
    (left, top, right, bottom), scale = size
    width, height, rows = right - left, bottom - top, image["end_y"] - image["first_y"] - 1
    x, y = image["first_x"] + piece // rows, image["first_y"] + piece % rows
    west, east, north, south = cuts[x], cuts[x + 1], cuts[y], cuts[y + 1]
    across, down = max(scale, image["rigid_width"] / width), max(scale, image["rigid_height"] / height)
    box = (
        _on_grid(left + west["share"] * width) * across + west["extra"],
        _on_grid(top + north["share"] * height) * down + north["extra"],
        _on_grid(left + east["share"] * width) * across + east["extra"],
        _on_grid(top + south["share"] * height) * down + south["extra"],
    )
    source = west["source"], north["source"], east["source"], south["source"]
    _set_quad(quad, plane, origin, axis, box, source)
    quad["picture"], quad["color"] = image["picture"], NONE


@subkernel
def _on_grid(pixels: float) -> float:
    """MapLibre keeps an icon's corners in 32nds of a pixel, which decides where an unsmoothed edge falls."""
    return math.floor(pixels * 32 + 0.5) / 32


@subkernel
def _set_quad(quad: Any, plane: Any, origin: complex, axis: complex, box: Box, source: Box) -> None:
    corners = quad["corners"]
    for corner in range(4):
        at = origin + axis * complex(box[2] if corner & 1 else box[0], box[3] if corner & 2 else box[1])
        corners[corner, 0], corners[corner, 1], corners[corner, 2] = to_screen(plane, at.real, at.imag)
        quad["source"][corner] = source[corner]
