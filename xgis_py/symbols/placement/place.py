"""Which symbols are shown: each in turn takes its room on the screen, if that is still free."""

import math
from typing import Any, NamedTuple

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.symbols.placement.boxes import is_fitted, padded, text_box
from xgis_py.symbols.placement.footprints import MOST_CIRCLES, in_view, set_box, set_icon, string_circles
from xgis_py.symbols.placement.grid import SHAPE, Grid, collides, insert
from xgis_py.symbols.placement.lens import Lens, stand
from xgis_py.symbols.placement.paths import Desk
from xgis_py.symbols.records import ALWAYS, DESCENT, ICON, MIXER, NEVER, NONE, TEXT, Records, record
from xgis_py.symbols.stock import Supplies
from xgis_py.symbols.text.shapes import ONE_EM
from xgis_py.table.arrays import Longs

_SMALLEST = 0.6
"""Labels that distance shrinks to less than this are left out."""

VERDICT = record(
    shift="c16",  # glyph pixels to its variable anchor
    across="f8",  # of the anchor that its text has
    text="f4",  # the opacity of each part: 0 or 1
    icon="f4",
    vertical="?",
    shifted="?",
)


class Scene(NamedTuple):
    """All that placing and drawing read."""

    symbols: Records
    rules: Records
    supplies: Supplies
    lens: Lens


class Placement(NamedTuple):
    verdicts: Records
    """One for each symbol."""
    shapes: Records
    """The SHAPE records of the parts that were placed, and if asked for, of those that were not."""


def place(scene: Scene, order: Longs, keep_rejected: bool = False) -> Placement:
    """`order` lists the symbols, the most important first."""
    room = min(4 * len(order), 8192) + 2 * MOST_CIRCLES
    while True:
        verdicts = np.zeros(len(scene.symbols), VERDICT)
        grid = Grid.over(scene.lens.views.tolist()[0][:4], np.empty(room, SHAPE), 8 * room)
        count = _place(scene, order, keep_rejected, Desk.for_lens(scene.lens), grid, verdicts)
        if count != NONE and not grid.overflowed:
            return Placement(verdicts, grid.shapes[:count])
        room *= 4


@subkernel
def combine(symbol: Any, rule: Any, text: bool, icon: bool) -> tuple[bool, bool]:
    """Which parts are shown, given which have room: one that is not optional takes the other with it."""
    needs_text = symbol["block"] != NONE and not rule["text"]["optional"]
    needs_icon = symbol["image"] != NONE and not rule["icon"]["optional"]
    return text and (icon or not needs_icon), icon and (text or not needs_text)


@kernel
def _place(scene: Scene, order: Longs, keep_rejected: bool, desk: Desk, grid: Grid, verdicts: Records) -> int:
    """Fill `verdicts` and the grid. Returns the number of its shapes, or NONE if they ran out."""
    symbols, rules, supplies, lens = scene
    view, shapes, count = lens.views[0], grid.shapes, wide(0)
    text_plane, icon_plane = desk.planes[TEXT], desk.planes[ICON]
    for index in order:
        symbol, ground, verdict = symbols[index], lens.grounds[index], verdicts[index]
        leader = rules[symbol["rule"]]["leader"]
        rule, group = rules[leader], symbol["identity"] * MIXER + leader  # its twins in other layers share it
        if not (rule["shown"] and ground["w"] > 0):
            continue
        if count + MOST_CIRCLES + 2 > len(shapes):
            return NONE
        text_rule, icon_rule = rule["text"], rule["icon"]
        # As in MapLibre, both parts collide as the text is aligned.
        stand(text_plane, lens, 2 * index + TEXT, text_rule, text_rule)
        if symbol["image"] != NONE:
            stand(icon_plane, lens, 2 * index + ICON, text_rule, icon_rule)
        nearness = 0.5 + 0.5 * view["distance"] / text_plane["w"]
        varies = symbol["block"] != NONE and symbol["end_choice"] > symbol["first_choice"]
        varies = varies and not text_rule["follows"]
        scale = nearness
        if text_rule["pitches"]:
            scale = 1.0 if varies else min(0.5 + 0.5 * text_plane["w"] / view["distance"], 4.0)

        # The icon's shape comes first, and then the text's.
        first, end = count + 1, count + 1
        icon_shape, fitted = shapes[count], is_fitted(symbol, rule)
        verdict["across"] = symbol["text"]["across"]
        has_text = False
        if symbol["block"] != NONE and text_rule["follows"]:
            end = string_circles(symbol, text_rule, supplies, lens, index, desk, shapes, first)
            for i in range(first, end):
                shapes[i]["overlap"], shapes[i]["group"] = text_rule["overlap"], group
                has_text |= in_view(shapes[i], view)
            has_text = has_text and not collides(grid, first, end)
        elif symbol["block"] != NONE:
            end = first + 1
            icon_shape["group"] = shapes[first]["group"] = group
            has_text = _try_boxes(symbol, rule, supplies, view, (desk, scale), grid, first, verdict)

        has_icon = False
        is_lost = symbol["block"] != NONE and not (has_text or text_rule["optional"] or keep_rejected)
        if symbol["image"] != NONE and not is_lost:
            shift = verdict["shift"] if fitted else 0j
            set_icon(icon_shape, symbol, rule, supplies, icon_plane, verdict["vertical"], shift, scale)
            icon_shape["overlap"], icon_shape["group"] = icon_rule["overlap"], group
            has_icon = in_view(icon_shape, view) and not collides(grid, count, first)

        near = nearness >= _SMALLEST
        has_text, has_icon = combine(symbol, rule, has_text and near, has_icon and near)
        # What may overlap anything is shown even where it is not placed: far off, or out of view.
        text_always = symbol["block"] != NONE and text_rule["overlap"] == ALWAYS
        icon_always = symbol["image"] != NONE and icon_rule["overlap"] == ALWAYS
        text_always, icon_always = combine(symbol, rule, text_always, icon_always)
        verdict["text"] = has_text or (text_always and not varies)
        carried = symbol["carried"] and not text_rule["follows"]
        verdict["icon"] = (has_icon or icon_always) and (has_text or not carried)

        for i in range(count + (symbol["image"] == NONE), end):
            shape, is_text = shapes[i], i >= first
            part_rule = text_rule if is_text else icon_rule
            shape["symbol"], shape["part"] = index, TEXT if is_text else ICON
            shape["overlap"], shape["blocks"] = part_rule["overlap"], part_rule["blocks"]
            shape["placed"] = placed = has_text if is_text else has_icon
            if placed or keep_rejected:
                shapes[count] = shape
                if placed and part_rule["blocks"]:
                    insert(grid, count)
                count += 1
    return count


@subkernel
def _try_boxes(
    symbol: Any, rule: Any, supplies: Any, view: Any, setting: Any, grid: Grid, first: int, verdict: Any
) -> bool:
    """Find the first writing mode and anchor with room for a text's box, `grid.shapes[first]`.

    `setting` is the desk, with the planes set, and the scale of boxes on them.
    """
    desk, scale = setting
    text_plane, icon_plane = desk.planes[TEXT], desk.planes[ICON]
    text_shape, icon_shape = grid.shapes[first], grid.shapes[first - 1]
    text_rule, text_size = rule["text"], symbol["text"]["layout"] / ONE_EM
    varies = symbol["end_choice"] > symbol["first_choice"]
    # An icon that is fitted to the text moves with it, and needs room there too.
    carries = (
        varies and is_fitted(symbol, rule) and symbol["image"] != NONE and rule["icon"]["overlap"] == NEVER
    )
    writings = 1 if symbol["column"] == NONE or rule["one_writing"] else 2
    choices = symbol["end_choice"] - symbol["first_choice"] if varies else 1
    # Variable anchors are all tried without overlap before any is tried with it.
    rounds = 2 if varies and text_rule["overlap"] != NEVER else 1
    for attempt in range(writings * rounds * choices):
        second = attempt >= rounds * choices
        vertical = symbol["column"] != NONE and rule["column_first"] != second
        strict = attempt // choices % rounds < rounds - 1
        text_shape["overlap"] = icon_shape["overlap"] = NEVER if strict else text_rule["overlap"]
        block = supplies.blocks[symbol["column"] if vertical else symbol["block"]]
        angle = symbol["text"]["angle"] + vertical * math.pi / 2
        box = padded(text_box(symbol, block), text_size, symbol["text"], angle)
        shift, across = 0j, verdict["across"]
        if varies:
            choice = supplies.choices[symbol["first_choice"] + attempt % choices]
            across, down = choice["across"], choice["down"]
            x = choice["dx"] * symbol["spread_x"] + (0.5 - across) * (box[2] - box[0]) / text_size
            y = choice["dy"] * symbol["spread_y"] + (0.5 - down) * (box[3] - box[1]) / text_size
            shift = complex(x, y + (2 * down - 1) * DESCENT)
        set_box(text_shape, text_plane, box, shift * text_size, scale)
        if carries:
            set_icon(icon_shape, symbol, rule, supplies, icon_plane, vertical, shift, scale)
        if in_view(text_shape, view) and not collides(grid, first - carries, first + 1):
            verdict["shift"], verdict["across"] = shift, across
            verdict["vertical"], verdict["shifted"] = vertical, varies
            return True
    return False
