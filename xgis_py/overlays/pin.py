"""The picture of a map pin."""

import math

import numpy as np

from xgis_py.style.color import Color
from xgis_py.table.arrays import Bytes, Doubles

PIN_COLOR = "#e5383b"
PIN_SIZE = (32, 42)
"""Logical pixels at scale 1. The tip is in the middle of the bottom edge."""

_HEAD, _RADIUS = 15.5, 12.0
"""The round head's centre, down from the top, and its radius."""
_TIP_RADIUS, _RIM, _DOT = 1.0, 1.5, 4.25
_TIP = PIN_SIZE[1] - _TIP_RADIUS - _RIM


def pin(color: Color, scale: float = 1, text: str = "") -> Bytes:
    """(height, width, 4) with straight alpha, `scale` times PIN_SIZE. A character or two replace its dot."""
    width, height = 2 * math.ceil(PIN_SIZE[0] * scale / 2), math.ceil(PIN_SIZE[1] * scale)
    x = (np.arange(width) + 0.5 - width / 2)[None] / scale
    y = (np.arange(height) + 0.5 - height)[:, None] / scale + PIN_SIZE[1]

    def inside(distance: Doubles) -> Doubles:
        return np.clip(0.5 - distance * scale, 0, 1)

    outline = _outline(x, y)
    # The shadow thins out towards the tip, where the picture ends.
    shadow = np.clip(1 - (_outline(x, y - 0.75) - _RIM + 0.5) / 3, 0, 1) ** 2
    shadow *= 0.45 * np.clip((PIN_SIZE[1] + 2 - y) / 6, 0, 1)
    head = (width / 2, height - (PIN_SIZE[1] - _HEAD) * scale)
    sign = _lettering(text, (width, height), head, scale) if text else inside(np.hypot(x, y - _HEAD) - _DOT)
    is_pale = np.dot(color[:3], (0.299, 0.587, 0.114)) > 0.7
    contrast = (0.2, 0.2, 0.22) if is_pale else (1, 1, 1)

    picture = np.zeros((height, width, 4))
    for cover, rgb in (
        (shadow, (0, 0, 0)),
        (inside(outline - _RIM), (1, 1, 1)),
        (inside(outline), color[:3]),
        (sign, contrast),
    ):
        picture += cover[..., None] * (np.array([*rgb, 1]) - picture)
    picture[..., :3] /= np.maximum(picture[..., 3:], 1e-9)
    picture[..., 3] *= color.a
    return np.asarray(np.rint(picture * 255), np.uint8)


def _outline(x: Doubles, y: Doubles) -> Doubles:
    """The signed distance to the head, the small round tip, and the two tangents that join them."""
    across, down, length = np.abs(x), y - _HEAD, _TIP - _HEAD
    sine = (_RADIUS - _TIP_RADIUS) / length
    cosine = math.sqrt(1 - sine**2)
    along = down * cosine - across * sine
    return np.select(
        [along < 0, along > length * cosine],
        [np.hypot(across, down) - _RADIUS, np.hypot(across, down - length) - _TIP_RADIUS],
        across * cosine + down * sine - _RADIUS,
    )


def _lettering(text: str, size: tuple[int, int], center: tuple[float, float], scale: float) -> Doubles:
    from PIL import Image, ImageDraw, ImageFont

    # Drawn large and reduced, so that it is centred to a fraction of a pixel.
    image, scale = Image.new("L", (4 * size[0], 4 * size[1])), 4 * scale
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(max((17 - 2 * len(text)) * scale, 1))
    left, top, right, bottom = draw.textbbox((0, 0), text, font)
    corner = (4 * center[0] - (left + right) / 2, 4 * center[1] - (top + bottom) / 2)
    draw.text(corner, text, 255, font, stroke_width=0.35 * scale)
    return np.asarray(image.reduce(4), np.float64) / 255
