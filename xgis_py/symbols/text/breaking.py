"""Balanced line breaking: of all the ways to break a text, the one whose lines are most alike in width."""

import math
from typing import Any

import numpy as np

from xgis_py.kernel import subkernel
from xgis_py.symbols.text.shapes import NO_GLYPH, Records
from xgis_py.symbols.text.traits import (
    BREAK_HINT,
    BREAKS_AFTER,
    BREAKS_BEFORE,
    CLINGS,
    CLOSES,
    IDEOGRAPH,
    IMAGE,
    NEWLINE,
    OPENS,
    SPACE,
)
from xgis_py.table.arrays import Bools

# A place where a line may end, with the cheapest way to set the text up to there.
CANDIDATE = np.dtype([("item", "i8"), ("previous", "i8"), ("x", "f8"), ("cost", "f8")], align=True)

_MAX_CANDIDATES_PER_LINE = 256  # keeps the search linear in the length of a text


@subkernel
def choose_breaks(job: Any, items: Records, candidates: Records, ends_line: Bools) -> None:
    """Set `ends_line` for the last item of each of the job's lines. `candidates` is scratch, one per item."""
    start, end = job["start"], job["end"]
    total = 0.0
    for i in range(start, end):
        total += _width(job, items[i])
    target = 0.0
    if job["max_width"] > 0 and total > 0:
        lines = math.ceil(total / job["max_width"])
        target = total / lines if lines > 1 else total

    count = 0
    x = 0.0
    for i in range(start, end):
        traits = items[i]["traits"]
        if not traits & SPACE:
            x += _width(job, items[i])
        last = i == end - 1
        penalty = 0.0
        if not last:
            following = items[i + 1]["traits"]
            if not (
                traits & (BREAKS_AFTER | IDEOGRAPH | IMAGE) or (following & BREAKS_BEFORE and i + 2 < end)
            ):
                continue
            penalty -= 10000.0 * (traits & NEWLINE != 0)
            penalty += 150.0 * ((traits & IDEOGRAPH != 0) & (job["traits"] & BREAK_HINT != 0))
            penalty += 50.0 * (traits & OPENS != 0) + 50.0 * (following & CLOSES != 0)

        penalty *= abs(penalty)
        best, cheapest = -1, _raggedness(x - target, last) + penalty
        for n in range(count - _MAX_CANDIDATES_PER_LINE if count > _MAX_CANDIDATES_PER_LINE else 0, count):
            cost = _raggedness(x - candidates[n]["x"] - target, last) + penalty + candidates[n]["cost"]
            if cost <= cheapest:
                best, cheapest = n, cost
        candidate = candidates[count]
        candidate["item"] = i
        candidate["previous"] = best
        candidate["x"] = x
        candidate["cost"] = cheapest
        count += 1

    n = count - 1
    while n >= 0:
        ends_line[candidates[n]["item"]] = True
        n = candidates[n]["previous"]


@subkernel
def _width(job: Any, item: Any) -> Any:
    if item["id"] == NO_GLYPH:
        return 0.0
    scale = job["breaking_image_scale"] if item["traits"] & IMAGE else item["scale"]
    return item["advance"] * scale + (0.0 if item["traits"] & CLINGS else job["spacing"])


@subkernel
def _raggedness(excess: float, last: bool) -> float:
    """The cost of a line that is `excess` wider than the target. A last line had better be short."""
    if last:
        return excess * excess * (0.5 if excess < 0 else 2.0)
    return excess * excess
