"""Sizes of paper and scales of maps, as people write them."""

import math
import numbers
import re
from collections.abc import Sequence
from typing import Any

from xgis_py.errors import XgisError

MM_PER_INCH = 25.4
LOGICAL_DPI = 96
"""Logical pixels to the inch, as in CSS."""

_A_SIDES = 1189, 841, 594, 420, 297, 210, 148, 105
_PAPERS = {
    **{f"A{n}": (_A_SIDES[n + 1], _A_SIDES[n]) for n in range(len(_A_SIDES) - 1)},
    "LETTER": (215.9, 279.4),
    "LEGAL": (215.9, 355.6),
    "TABLOID": (279.4, 431.8),
}


def paper_pixels(paper: str | Sequence[float], dpi: float) -> tuple[int, int]:
    """`paper` is millimetres, as (297, 210) or "297x210", or a name with an optional "landscape"."""
    sides: Any = _read_paper(paper) if isinstance(paper, str) else paper
    if not hasattr(sides, "__len__") or len(sides) != 2:
        raise XgisError(
            f"paper is a width and a height in millimetres, or one of {', '.join(map(str.title, _PAPERS))}, "
            f'which "landscape" may follow, not {paper!r}'
        )
    width, height = (round(positive(side, "a side of the paper") / MM_PER_INCH * dpi) for side in sides)
    return width, height


def to_scale(scale: float | str) -> float:
    """From 25000, "25000" or "1:25,000"."""
    if not isinstance(scale, str):
        return positive(scale, "scale")
    if not (found := re.fullmatch(r"\s*(?:1\s*[:/]\s*)?(\d+|\d{1,3}(?:[\s,._']\d{3})+)\s*", scale)):
        raise XgisError(f'a scale is written like "1:25,000", not {scale!r}')
    return positive(float(re.sub(r"\D", "", found[1])), "scale")


def positive(value: Any, what: str) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < math.inf:
        raise XgisError(f"{what} must be a number above 0, not {value!r}")
    return float(value)


def _read_paper(text: str) -> tuple[float, ...] | None:
    text = text.strip().upper()
    if found := re.fullmatch(r"(\d+(?:\.\d+)?) *[X×] *(\d+(?:\.\d+)?) *(?:MM)?", text):
        return tuple(map(float, found.groups()))
    found = re.fullmatch(r"(\w+)(?:[ -]+(PORTRAIT|LANDSCAPE))?", text)
    if not found or found[1] not in _PAPERS:
        return None
    return _PAPERS[found[1]][:: -1 if found[2] == "LANDSCAPE" else 1]
