"""Buildings near 0°, 0°, where four tiles meet. Lengths are in metres."""

import numpy as np

from tests.drawing import area, layer, style

DEGREES = 1 / 111_319.5
FLAT_LIGHT = {"intensity": 0}
"""Shades every face alike, so that a building has one colour."""


def building(west, south, east, north, height=30, **properties):
    return area(*(side * DEGREES for side in (west, south, east, north)), height=height, **properties)


def extrusion(id, see_through=False, **properties):
    """The layer that draws the buildings whose `of` is its id, or which have none."""
    chosen = ["==", ["coalesce", ["get", "of"], id], id]
    made = layer("fill-extrusion", id, **{"height": ["get", "height"], "filter": chosen} | properties)
    return made | {"metadata": {"xgis:see-through": see_through}}


def town(features, *layers, **source):
    return style(features, layer("background", color="white"), *layers, **source) | {"light": FLAT_LIGHT}


def difference(one, other):
    """The largest difference in any channel, for each pixel."""
    return np.abs(one.astype(int) - other).max(-1)
