"""Cameras and places that the projections' tests share."""

import numpy as np

from xgis_py.geo.projections import PROJECTIONS

FLAT = PROJECTIONS[:-1]
CURVED = PROJECTIONS[1:]
CENTERS = [(0, 0), (11, 48), (180, -35), (-70, 90), (135, -90)]


def scatter(count=300, seed=0, latitude=84):
    """Places spread evenly over the earth."""
    generator, reach = np.random.default_rng(seed), np.sin(np.radians(latitude))
    latitudes = np.degrees(np.arcsin(generator.uniform(-reach, reach, count)))
    return np.stack([generator.uniform(-180, 180, count), latitudes], 1)


def world_zoom(center, zoom=-0.4):
    """The zoom that shows the earth as large round `center` as `zoom` does round the equator."""
    return zoom + np.log2(np.cos(np.radians(min(abs(center[1]), 85.05))))


def degrees_apart(first, second):
    (lon0, lat0), (lon1, lat1) = (np.radians(np.asarray(it, float)).T for it in (first, second))
    haversine = np.sin((lat1 - lat0) / 2) ** 2 + np.cos(lat0) * np.cos(lat1) * np.sin((lon1 - lon0) / 2) ** 2
    return np.degrees(2 * np.arcsin(np.sqrt(haversine.clip(0, 1))))


def screen_grid(size, step=1):
    """(rows, columns, 2): pixel centres."""
    return np.stack(np.meshgrid(*(np.arange(0, side, step) + 0.5 for side in size)), -1)
