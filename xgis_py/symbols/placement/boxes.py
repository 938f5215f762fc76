"""The boxes of texts and icons: left, top, right and bottom, from the anchor."""

import math
from typing import Any

from xgis_py.kernel import subkernel
from xgis_py.symbols.records import NONE
from xgis_py.symbols.text.shapes import ONE_EM

Box = tuple[float, float, float, float]


@subkernel
def text_box(symbol: Any, block: Any) -> Box:
    """In glyph pixels."""
    text, width, height = symbol["text"], block["width"] + 0.0, block["height"] + 0.0
    left, top = text["dx"] - text["across"] * width, text["dy"] - text["down"] * height
    return left, top, left + width, top + height


@subkernel
def is_fitted(symbol: Any, rule: Any) -> bool:
    return bool(symbol["block"] != NONE and (rule["fits_width"] or rule["fits_height"]))


@subkernel
def icon_box(symbol: Any, rule: Any, image: Any, block: Any) -> Box:
    """In pixels at an icon-size of 1. For an icon that is fitted to `block`, the box of its content area."""
    icon, width, height = symbol["icon"], image["width"], image["height"]
    left, top = icon["dx"] - icon["across"] * width, icon["dy"] - icon["down"] * height
    if is_fitted(symbol, rule):
        west, north, east, south = text_box(symbol, block)
        scale = symbol["text"]["layout"] / ONE_EM
        left = icon["dx"] + ((west + east) * scale - width) / 2
        top = icon["dy"] + ((north + south) * scale - height) / 2
        if rule["fits_width"]:
            left = icon["dx"] + west * scale - rule["fit_left"]
            width = (east - west) * scale + rule["fit_left"] + rule["fit_right"]
        if rule["fits_height"]:
            top = icon["dy"] + north * scale - rule["fit_top"]
            height = (south - north) * scale + rule["fit_top"] + rule["fit_bottom"]
    if image["narrows"] or (image["widens"] and width < height * image["aspect"]):
        wider = math.ceil(height * image["aspect"]) + 0.0
        left, width = left * wider / width, wider
    elif image["heightens"] and width > height * image["aspect"]:
        taller = math.ceil(width / image["aspect"]) + 0.0
        top, height = top * taller / height, taller
    return left, top, left + width, top + height


@subkernel
def padded(box: Box, scale: float, part: Any, angle: float) -> Box:
    """The upright box round `box`, once that is scaled, given the part's padding, and turned."""
    left, top = box[0] * scale - part["left"], box[1] * scale - part["top"]
    right, bottom = box[2] * scale + part["right"], box[3] * scale + part["bottom"]
    if angle == 0:
        return left, top, right, bottom
    cos, sin = math.cos(angle), math.sin(angle)
    x, y, width, height = (left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2
    x, y = x * cos - y * sin, x * sin + y * cos
    width, height = abs(width * cos) + abs(height * sin), abs(width * sin) + abs(height * cos)
    return x - width, y - height, x + width, y + height
