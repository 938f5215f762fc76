"""CSS colours, and the spaces in which styles blend them."""

import colorsys
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xgis_py.table.arrays import Doubles


class Color(NamedTuple):
    """sRGB from 0 to 1 with straight alpha. Expressions blend these, and premultiply last."""

    r: float
    g: float
    b: float
    a: float

    def premultiplied(self) -> tuple[float, float, float, float]:
        r, g, b, a = self
        return r * a, g * a, b * a, a


_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]*)\)")
_QUANTITY = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(%|deg|)")


@lru_cache(4096)
def parse_color(text: str) -> Color | None:
    """A name, #hex, rgb() or hsl(), with commas or spaces. None if it is none of them."""
    text = text.strip().lower()
    if match := _HEX.fullmatch(text):
        digits = match[1] if len(match[1]) > 4 else "".join(2 * digit for digit in match[1])
        return Color._make(byte / 255 for byte in bytes.fromhex(digits.ljust(8, "f")))
    if match := _FUNCTION.fullmatch(text):
        return _parse_function(match[1], match[2])
    if text == "transparent":
        return Color(0.0, 0.0, 0.0, 0.0)
    if not text.isalpha():
        return None
    from PIL import ImageColor

    if text not in ImageColor.colormap:
        return None
    r, g, b = ImageColor.getrgb(text)[:3]
    return Color(r / 255, g / 255, b / 255, 1.0)


def _parse_function(name: str, body: str) -> Color | None:
    if "," in body:
        words = body.split(",")
    else:
        channels, slash, opacity = body.partition("/")
        words = [*channels.split(), opacity if slash else "1"]
        if len(words) != 4:
            return None
    matches = [match for word in words if (match := _QUANTITY.fullmatch(word.strip()))]
    if len(matches) != len(words) or len(words) not in (3, 4):
        return None
    numbers = [float(match[1]) for match in matches]
    units = [match[2] for match in matches]
    if units[3:] == ["deg"]:
        return None
    alpha = _clamp(numbers[3] / (100 if units[3] else 1)) if len(words) == 4 else 1.0
    if name == "rgb" and units[:3] in (["", "", ""], ["%", "%", "%"]):
        r, g, b = (_clamp(number / (100 if units[0] else 255)) for number in numbers[:3])
    elif name == "hsl" and units[0] != "%" and units[1:3] == ["%", "%"]:
        r, g, b = colorsys.hls_to_rgb(numbers[0] / 360, _clamp(numbers[2] / 100), _clamp(numbers[1] / 100))
    else:
        return None
    return Color(r, g, b, alpha)


def _clamp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


# Linear sRGB to XYZ and back, under the D50 white point.
_WHITE = np.array([0.96422, 1.0, 0.82521])
_TO_XYZ = np.array(
    [[0.4360747, 0.3850649, 0.1430804], [0.2225045, 0.7168786, 0.0606169], [0.0139322, 0.0971045, 0.7141733]]
)
_FROM_XYZ = np.array(
    [
        [3.1338561, -1.6168667, -0.4906146],
        [-0.9787684, 1.9161415, 0.033454],
        [0.0719453, -0.2289914, 1.4052427],
    ]
)
_KNEE = 6 / 29


def in_space(colors: Doubles, space: str) -> Doubles:
    """(n, 4) straight colours, ready to blend in "rgb", "lab" or "hcl". The last two append Lab."""
    return colors if space == "rgb" else np.hstack([colors, _to_lab(colors)])


def mix_colors(start: Doubles, end: Doubles, share: Doubles, space: str) -> Doubles:
    """Blend results of `in_space` by (n,) shares, to (n, 4) straight colours. Any n may be 1."""
    t = share[:, None]
    if space == "rgb":
        mixed = (end - start) * t
        mixed += start
        return mixed
    first, last = start[:, 4:], end[:, 4:]
    mixed = first + (last - first) * t
    if space == "hcl":
        turned = _mix_hues(first, last, share)
        mixed[:, 1], mixed[:, 2] = turned.real, turned.imag
    return np.where(t == 0, start[:, :4], _from_lab(mixed))


def _mix_hues(first: Doubles, last: Doubles, t: Doubles) -> "np.typing.NDArray[np.complex128]":
    """Lab's a + bi, going the short way round. A grey takes the hue of the other end."""
    start, end = first[:, 1] + 1j * first[:, 2], last[:, 1] + 1j * last[:, 2]
    grey_start, grey_end = abs(start) < 5e-5, abs(end) < 5e-5
    hue = np.angle(np.where(grey_start, end, start))
    turn = np.where(grey_start | grey_end, 0, np.angle(end * start.conj()))
    # Black takes the other end's chroma as well.
    chroma_start = abs(np.where(grey_start & (first[:, 0] == 0), end, start))
    chroma_end = abs(np.where(grey_end & (last[:, 0] == 0), start, end))
    return np.asarray((chroma_start + (chroma_end - chroma_start) * t) * np.exp(1j * (hue + turn * t)))


def _to_lab(colors: Doubles) -> Doubles:
    rgb = colors[:, :3]
    xyz = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ _TO_XYZ.T / _WHITE
    x, y, z = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29).T
    colored = np.ptp(rgb, axis=1) > 0
    light = np.maximum(116 * y - 16, 0)
    return np.column_stack([light, 500 * (x - y) * colored, 200 * (y - z) * colored, colors[:, 3]])


def _from_lab(lab: Doubles) -> Doubles:
    y = (lab[:, 0] + 16) / 116
    roots = np.column_stack([y + lab[:, 1] / 500, y, y - lab[:, 2] / 200])
    xyz = np.where(roots > _KNEE, roots * roots * roots, 3 * _KNEE**2 * (roots - 4 / 29)) * _WHITE
    linear = (xyz @ _FROM_XYZ.T).clip(0, None)
    rgb = np.where(linear <= 0.00304, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.column_stack([rgb.clip(0, 1), lab[:, 3]])
