"""The key to an overdraw picture's colours."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from xgis_py.frame.overdraw import COUNT_COLORS
from xgis_py.table.arrays import Bytes

_SWATCH, _PAD, _LINE = 26, 8, 16


def with_overdraw_legend(rgba: Bytes, pixel_ratio: float) -> Bytes:
    """The picture with the key in its bottom left corner, shrunk if need be to half its width."""
    image = Image.fromarray(rgba)
    width, height = len(COUNT_COLORS) * _SWATCH + 2 * _PAD, 3 * _LINE + _PAD
    scale = min(pixel_ratio, image.width / width / 1.5, image.height / height / 3)
    legend = Image.new("RGBA", (round(width * scale) + 1, round(height * scale) + 1), (36, 36, 42))
    draw, font = ImageDraw.Draw(legend), ImageFont.load_default(max(11 * scale, 1))
    draw.text((_PAD * scale, _PAD / 2 * scale), "Fragments drawn per pixel", "white", font)
    for index, (count, color) in enumerate(COUNT_COLORS):
        left, top = (_PAD + index * _SWATCH) * scale, (_LINE + _PAD / 2) * scale
        draw.rectangle((left, top, left + _SWATCH * scale, top + _LINE * scale), color)
        exact = any(other == count + 1 for other, _ in COUNT_COLORS)
        place = (left + _SWATCH / 2 * scale, top + (_LINE + 2) * scale)
        draw.text(place, f"{count}{'' if exact else '+'}", "white", font, "ma")
    margin = round(_PAD * scale)
    image = image.copy()
    image.paste(legend, (margin, image.height - legend.height - margin))
    return np.array(image)
