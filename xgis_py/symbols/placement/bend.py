"""Making labels curve with a projection: the lines that they follow, and those that lie on the globe."""

import math

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.projections.globe import Globe
from xgis_py.symbols.placement.lens import translated_anchors
from xgis_py.symbols.placement.place import Scene
from xgis_py.symbols.records import TEXT, Records, Symbols
from xgis_py.table.runs import count_off

_LONGEST = 1 / 256
"""World units."""


def with_short_segments(symbols: Symbols) -> Symbols:
    records, points = symbols.records.copy(), symbols.points
    on_line = np.flatnonzero(records["end_point"] - records["first_point"] > 1)
    if not len(on_line):
        return symbols
    first, after, end = (records[name][on_line] for name in ("first_point", "next_point", "end_point"))
    ways = np.diff(points, axis=0, append=points[-1:])
    ways[end - 1] = 0
    counts = np.ceil(np.abs(ways).max(1) / _LONGEST).clip(1, None).astype(np.intp)
    starts = np.append(0, counts.cumsum())

    before = np.maximum(after - 1, first)
    anchors = np.stack([records["x"][on_line], records["y"][on_line]], 1)
    share = np.abs(anchors - points[before]).max(1) / np.maximum(np.abs(ways[before]).max(1), 1e-30)
    passed = np.minimum(share * counts[before], counts[before] - 1).astype(np.intp)
    records["next_point"][on_line] = starts[before] + (passed + 1) * (after > first)
    records["first_point"][on_line], records["end_point"][on_line] = starts[first], starts[end]
    owners, steps = count_off(counts)
    return symbols._replace(
        records=records, points=points[owners] + ways[owners] * (steps / counts[owners])[:, None]
    )


def draped(quads: Records, scene: Scene, camera: Camera) -> Records:
    """Bring the corners of what lies on the globe down from the plane that touches it at the anchor."""
    if not isinstance(globe := camera.surface, Globe):
        return quads
    symbols, rules, _, lens = scene
    numbers, is_text = symbols["rule"][quads["symbol"]], quads["part"] == TEXT
    pitches, follows = (
        np.where(is_text, rules["text"][it][numbers], rules["icon"][it][numbers])
        for it in ("pitches", "follows")
    )
    if not len(rows := np.flatnonzero(pitches)):
        return quads
    owners, parts, corners = (
        quads["symbol"][rows],
        quads["part"][rows],
        quads["corners"][rows].astype(np.float64),
    )
    corners[..., :2] *= corners[..., 2:]
    on_plane = corners @ np.linalg.pinv(lens.footings.view(np.float64).reshape(-1, 2, 3, 3)[owners, parts])
    offsets = (on_plane[..., 0] + 1j * on_plane[..., 1]) / on_plane[..., 2]
    pivots = globe.from_world(translated_anchors(symbols[owners], rules, camera)[np.arange(len(rows)), parts])

    # A glyph on a line is in its right place on the screen already, where north has turned a little.
    middles = corners.mean(1)
    places = globe.under(middles[:, :2] / middles[:, 2:])
    own = np.flatnonzero(follows[rows])
    turns = np.exp(1j * (places - pivots)[own, :1] * np.sin(places[own, 1:]) * globe.roundness)
    offsets[own], pivots[own] = (offsets[own] - offsets[own].mean(1, keepdims=True)) * turns, places[own]

    offsets /= np.cos(pivots[:, 1:]) * math.tau * globe.radius * globe.roundness
    world = globe.to_world(pivots)[:, None] + np.stack([offsets.real, offsets.imag], -1)
    corners, _ = globe.to_homogeneous(globe.from_world(world))
    corners[..., :2] /= corners[..., 2:]
    found = np.isfinite(corners).all((1, 2))
    quads["corners"][rows[found]] = corners[found]
    return quads
