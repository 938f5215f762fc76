"""Small styles with labels, and ways to tell the labels apart in a picture."""

import numpy as np

from tests.drawing import feature, style
from xgis_py.style.spec import SPEC


def symbols(id="labels", **properties):
    """A symbol layer: `symbols(text_field="A", text_color="red")`."""
    layer = {"id": id, "type": "symbol", "source": "data", "layout": {}, "paint": {}}
    for name, value in properties.items():
        name = name.replace("_", "-")
        side = next((side for side in ("layout", "paint") if name in SPEC[f"{side}_symbol"]), None)
        (layer[side] if side else layer)[name] = value
    return layer


def point(lon=0, lat=0, **properties):
    return feature("Point", [lon, lat], **properties)


def one_label(text="Label", **properties):
    return style([point()], symbols(text_field=text, **properties))


def square(color, side=10):
    return np.full((side, side, 4), color, np.uint8)


def ink_box(picture, color=None):
    """Left, top, right and bottom of all that is drawn, or of what has about that colour. None if nothing."""
    drawn = picture[..., 3] > 127
    if color:
        drawn &= abs(picture[..., :3].astype(int) - color[:3]).max(2) < 40
    rows, columns = drawn.nonzero()
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None
