"""The kernel that breaks a batch of texts into lines and gives each glyph its place."""

from typing import Any

import numpy as np

from xgis_py.kernel import kernel, subkernel
from xgis_py.symbols.text.breaking import CANDIDATE, choose_breaks
from xgis_py.symbols.text.shapes import BASELINE, BLOCK, GLYPH, NO_GLYPH, ONE_EM, Records, Shapes, Writing
from xgis_py.symbols.text.traits import (
    CLINGS,
    CONTROL,
    ENDS_PARAGRAPH,
    IMAGE,
    NEWLINE,
    SIDEWAYS,
    SPACE,
    UPRIGHT,
)
from xgis_py.table.arrays import Bools, Longs

# Per writing mode: an item stands upright if its traits, under the mask, have this value.
_UPRIGHT_WHEN = {
    "horizontal": (0, 1),
    "vertical-point": (SPACE | SIDEWAYS, 0),
    "vertical-line": (UPRIGHT | SIDEWAYS, UPRIGHT),
}

# The line being set.
_LINE = np.dtype(
    [
        ("start", "i8"),  # its items, as a range of `order`
        ("end", "i8"),
        ("top", "f8"),
        ("scale", "f8"),  # of its largest text
        ("image_excess", "f8"),  # how far its images outgrow that text
        ("upright_mask", "i8"),
        ("upright_value", "i8"),
        ("centred", "?"),  # whether glyphs of different sizes share a middle, as in a vertical column
    ],
    align=True,
)


def lay_out(jobs: Records, items: Records, writing: Writing) -> Shapes:
    """One block per JOB record, from the ITEM records that they point to."""
    ends_line = np.zeros(len(items), np.bool_)
    _break_lines(jobs, items, np.empty((jobs["end"] - jobs["start"]).max(initial=0), CANDIDATE), ends_line)

    line = np.zeros(1, _LINE)
    line["upright_mask"], line["upright_value"] = _UPRIGHT_WHEN[writing]
    line["centred"] = writing == "vertical-point"
    blocks, glyphs = np.zeros(len(jobs), BLOCK), np.zeros(len(items), GLYPH)
    count = _set_blocks(jobs, items, ends_line, np.arange(len(items), dtype=np.int64), line, blocks, glyphs)
    return Shapes(blocks, glyphs[:count])


@kernel
def _break_lines(jobs: Records, items: Records, candidates: Records, ends_line: Bools) -> None:
    """Mark the last item of every line, in `ends_line`, which has one flag per item."""
    for j in range(len(jobs)):
        job = jobs[j]
        choose_breaks(job, items, candidates, ends_line)
        if job["traits"] & ENDS_PARAGRAPH:
            for i in range(job["start"], job["end"] - 1):
                # A carriage return leaves the break to the newline after it.
                if items[i]["traits"] & ENDS_PARAGRAPH and not items[i + 1]["traits"] & NEWLINE:
                    ends_line[i] = True


@kernel
def _set_blocks(
    jobs: Records,
    items: Records,
    ends_line: Bools,
    order: Longs,
    lines: Records,
    blocks: Records,
    glyphs: Records,
) -> int:
    """Fill `blocks` and `glyphs`, and return the number of glyphs. `order` starts as 0, 1, 2, ..."""
    line = lines[0]
    count = 0
    for j in range(len(jobs)):
        job, block = jobs[j], blocks[j]
        block["start"] = block["end"] = count
        block["can_be_vertical"] = job["traits"] & UPRIGHT != 0
        line["top"] = tallest = 0.0
        line["start"] = job["start"]
        for i in range(job["start"], job["end"]):
            if ends_line[i]:
                line["end"] = i + 1
                _trim_and_reorder(line, items, order)
                height = job["line_height"]
                if line["start"] < line["end"]:
                    _set_line(job, line, items, order, block, glyphs)
                    height = height * line["scale"] + line["image_excess"]
                    tallest = height if height > tallest else tallest
                line["top"] += height
                line["start"] = i + 1
                block["lines"] += 1

        # As in MapLibre, glyphs are centred in their lines only if the tallest has the usual height.
        usual = tallest == job["line_height"]
        block["height"] = line["top"]
        block["anchor_height"] = block["lines"] * tallest if usual else line["top"]
        count = block["end"]
        for g in range(block["start"], count):
            glyphs[g]["slack"] += block["width"]
            glyphs[g]["y"] += BASELINE + tallest / 2 if usual else 0.0
    return count


@subkernel
def _trim_and_reorder(line: Any, items: Records, order: Longs) -> None:
    """Drop the line's outer spaces, and put its part of `order` in visual order (UAX #9, L2)."""
    start, end = line["start"], line["end"]
    while start < end and items[start]["traits"] & (SPACE | CONTROL):
        start += 1
    while start < end and items[end - 1]["traits"] & (SPACE | CONTROL):
        end -= 1
    line["start"], line["end"] = start, end

    level = 0
    for i in range(start, end):
        level = items[i]["level"] if items[i]["level"] > level else level
    while level > 0:
        left = start
        for i in range(start, end + 1):
            if i == end or items[order[i]]["level"] < level:
                right = i - 1
                while left < right:
                    order[left], order[right] = order[right], order[left]
                    left += 1
                    right -= 1
                left = i + 1
        level -= 1


@subkernel
def _set_line(job: Any, line: Any, items: Records, order: Longs, block: Any, glyphs: Records) -> None:
    """Append a line's glyphs to the block. Their `slack` is left as minus the line's width."""
    _measure_line(job, line, items)
    breadth = depth = line["scale"] * ONE_EM  # of the line's content, for upright glyphs and for the others
    for i in range(line["start"], line["end"]):
        if items[i]["traits"] & IMAGE:
            width, height = items[i]["advance"] * job["image_scale"], items[i]["height"] * job["image_scale"]
            breadth = width if width > breadth else breadth
            depth = height if height > depth else depth
    growth = (line["scale"] - 1) * ONE_EM
    growth = line["image_excess"] if line["image_excess"] > growth else growth

    first = count = block["end"]
    pen = right = 0.0
    for i in range(line["start"], line["end"]):
        item = items[order[i]]
        if item["id"] == NO_GLYPH:
            continue
        image = item["traits"] & IMAGE != 0
        upright = item["traits"] & line["upright_mask"] == line["upright_value"]
        scale = job["image_scale"] if image else item["scale"]
        size = (item["height"] if image else ONE_EM) * scale
        advance = size if image and upright else item["advance"] * scale
        y = breadth - size if upright else (depth - size) * item["align"]
        if line["centred"]:
            y -= growth / 2 + ((ONE_EM - item["advance"] * scale) / 2 if image else ONE_EM - size)

        glyph = glyphs[count]
        glyph["id"] = item["id"]
        glyph["x"] = pen + item["dx"] * scale
        glyph["y"] = line["top"] + y + item["dy"] * scale
        glyph["advance"] = advance
        glyph["scale"] = scale
        glyph["section"] = item["section"]
        glyph["line"] = block["lines"]
        glyph["upright"] = upright
        block["has_upright"] |= upright
        block["has_images"] |= image
        count += 1
        right = pen + advance
        pen += (size if upright else advance) + (0.0 if item["traits"] & CLINGS else job["spacing"])

    if count > first and pen - job["spacing"] > block["width"]:
        block["width"] = pen - job["spacing"]
    for g in range(first, count):
        glyphs[g]["slack"] = -right
    block["end"] = count


@subkernel
def _measure_line(job: Any, line: Any, items: Records) -> None:
    """Set the line's `scale` and `image_excess`."""
    scale = largest_image = 0.0
    for i in range(line["start"], line["end"]):
        item = items[i]
        scale = item["scale"] if item["scale"] > scale else scale
        if item["traits"] & IMAGE:
            upright = item["traits"] & line["upright_mask"] == line["upright_value"]
            across = item["advance"] if upright else item["height"]
            largest_image = across if across > largest_image else largest_image
    excess = largest_image * job["image_scale"] - scale * ONE_EM
    line["scale"] = scale
    line["image_excess"] = excess if excess > 0 else 0.0
