"""Anchors along lines: evenly spaced or at the centre, where the line is straight enough to read."""

import math
from typing import Any

import numpy as np

from xgis_py.geo.tile import TILE_SIZE
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.symbols.layout.lines import Lines
from xgis_py.symbols.records import NONE, Records, record
from xgis_py.table.arrays import Doubles, Longs
from xgis_py.table.geometry import EXTENT

_MOST_TWINS = 1024

# How a label repeats. Lengths are in pixels.
PITCH = record(
    spacing="f8",
    length="f8",
    em="f8",
    max_angle="f8",
    text="i8",  # the same for a layer's labels that read the same; NONE for an icon alone
    centred="?",
)

ANCHOR = record(
    x="f8",
    y="f8",
    label="i8",
    first_point="i8",
    next_point="i8",
    end_point="i8",
    twin="i8",  # the previous anchor with the same text
)


def anchors_along(lines: Lines, pitches: Records, unit: float) -> Records:
    """The ANCHOR records of lines in tile units, of which `unit` make a pixel. `pitches` is by label."""
    steps = np.diff(lines.xy, axis=0, prepend=lines.xy[:1]).view(np.complex128)[:, 0]
    course = np.zeros((len(steps), 2))
    course[:, 0] = abs(steps)
    course[:-1, 1] = abs(np.angle(steps[1:] * steps[:-1].conj()))
    room = 2 * len(lines.labels) + 16
    while True:
        anchors = np.empty(room, ANCHOR)
        count = _anchor(lines, course.copy(), pitches, unit, np.full(len(pitches), NONE), anchors)
        if count < room:
            return anchors[:count]
        room *= 8


@kernel
def _anchor(lines: Lines, course: Doubles, pitches: Records, unit: float, latest: Longs, out: Records) -> int:
    """Returns the number of anchors, or `len(out)` if there may be more.

    `course` (points, 2) has the length of the step to each point, which becomes the distance from its line's
    start, and the turn there. `latest` starts as NONE, and holds each text's last anchor.
    """
    labels, points, xy = lines
    count = 0
    for line in range(len(labels)):
        pitch, first, end = pitches[labels[line]], wide(points[line]), wide(points[line + 1])
        course[first, 0] = 0.0
        for i in range(first + 1, end):
            course[i, 0] += course[i - 1, 0]
        total, half = course[end - 1, 0], pitch["length"] * unit / 2
        spacing = max(pitch["spacing"] * unit, 2 * half + pitch["spacing"] * unit / 4, unit)
        cut = xy[first, 0] % EXTENT == 0 or xy[first, 1] % EXTENT == 0
        # A line that comes from another tile keeps clear of the labels there. Deeper zooms keep the anchors.
        lead = spacing / 2 if cut else half + 2 * pitch["em"] * unit
        lead = lead * EXTENT / TILE_SIZE / unit % spacing
        found = False
        for attempt in range(pitch["centred"], 2):
            if attempt and not pitch["centred"] and (found or cut):
                break
            distance, after = total / 2 if attempt else lead, first + 1
            while distance < total:
                while course[after, 0] <= distance:
                    after += 1
                share = (distance - course[after - 1, 0]) / (course[after, 0] - course[after - 1, 0])
                anchor = out[count]
                anchor["x"] = math.floor(xy[after - 1, 0] * (1 - share) + xy[after, 0] * share + 0.5)
                anchor["y"] = math.floor(xy[after - 1, 1] * (1 - share) + xy[after, 1] * share + 0.5)
                anchor["label"] = labels[line]
                anchor["first_point"], anchor["next_point"], anchor["end_point"] = first, after, end
                wordless = pitch["text"] == NONE
                fits = half <= distance <= total - half or (wordless and pitch["centred"])
                if fits and (wordless or _is_straight(course, anchor, distance, pitch, unit)):
                    found = True
                    anchor["twin"] = NONE if wordless or pitch["centred"] else latest[pitch["text"]]
                    if not _repeats_too_soon(out, anchor, pitch["spacing"] * unit / 2):
                        if not wordless:
                            latest[pitch["text"]] = count
                        count += 1
                        if count == len(out):
                            return count
                distance += total if pitch["centred"] else spacing
    return count


@subkernel
def _repeats_too_soon(anchors: Records, anchor: Any, least: float) -> bool:
    """Whether one of the latest anchors with the same text is nearer than `least`."""
    twin = anchor["twin"]
    for _ in range(_MOST_TWINS):
        if twin == NONE:
            break
        dx, dy = anchors[twin]["x"] - anchor["x"], anchors[twin]["y"] - anchor["y"]
        if dx * dx + dy * dy < least * least:
            return True
        twin = anchors[twin]["twin"]
    return False


@subkernel
def _is_straight(course: Doubles, anchor: Any, distance: float, pitch: Any, unit: float) -> bool:
    """Whether the turns under the label add up to no more than its angle, in any stretch of 0.6 em."""
    half, window = pitch["length"] * unit / 2, 0.6 * pitch["em"] * unit
    oldest = anchor["next_point"]
    while oldest > anchor["first_point"] + 1 and course[oldest - 1, 0] > distance - half:
        oldest -= 1
    turned = 0.0
    for corner in range(oldest, anchor["end_point"] - 1):
        if course[corner, 0] >= distance + half:
            break
        turned += course[corner, 1]
        while oldest < corner and course[corner, 0] - course[oldest, 0] > window:
            turned -= course[oldest, 1]
            oldest += 1
        if turned > pitch["max_angle"]:
            return False
    return True
