"""What `Map.add` needs to know of features: where they are, and how a column colours them."""

from typing import Any

import numpy as np

from xgis_py.data.coloring import Choices, Key, choose_coloring, has_missing
from xgis_py.data.colormaps import css, read_color
from xgis_py.errors import XgisError
from xgis_py.overlays.view import boxes_of
from xgis_py.sources.datasets.dataset import Dataset
from xgis_py.sources.datasets.fields import SECONDS, Fields
from xgis_py.style.checks.problems import suggestion
from xgis_py.table.arrays import Doubles
from xgis_py.table.column import ABSENT
from xgis_py.table.geometry import Geometry
from xgis_py.table.survey import box_round

_MISSING = "#c4c4c4"
_STRIPS = 1024
_INHABITED = 0.16, 0.7
"""About 77 degrees north to 58 south, in world units."""


def color_by(dataset: Dataset, name: str, choices: Choices) -> tuple[list[Any], Key]:
    """An expression for the colour, and its legend."""
    attributes, count = dataset.attributes, len(dataset.geometry.kinds)
    named = attributes.named if isinstance(attributes, Fields) else {}
    field, column = named.get(name), attributes.column(name)
    if (
        field is None
        and count
        and column.values.dtype == object
        and all(it is ABSENT for it in column.values)
    ):
        names = list(attributes.row(0))
        hint = suggestion(name, names) or f"; besides its coordinates it has {', '.join(names) or 'none'}"
        raise XgisError(f"the data has no column {name!r}{hint}")
    of_dates = bool(field and field.unit) and not choices.categorical
    if of_dates:
        name += SECONDS
        column = attributes.column(name)
    coloring = choose_coloring(
        column, choices, of_dates, has_categories=bool(field and field.codes is not None)
    )
    missing, key = (
        css(read_color(_MISSING if choices.missing_color is None else choices.missing_color)),
        coloring.key(),
    )
    if has_missing(column):
        key = key._replace(swatches=(*key.swatches, ("no data", missing)))
    return coloring.expression(name, missing), key


def extent_of(geometry: Geometry) -> Doubles:
    """A few (west, north, east, south) in world units that cover the features, and show their widest gap."""
    if not len(geometry.xy):
        return np.empty((0, 4))
    west, north, east, south = box_round(geometry.xy)
    if east - west < 0.5:
        return np.array([(west, north, east, south)])
    boxes = boxes_of(geometry)
    strips = ((boxes[:, 0] - west) / (east - west) * _STRIPS).astype(np.intp)
    wests, easts = np.full(_STRIPS + 1, np.inf), np.full(_STRIPS + 1, -np.inf)
    np.minimum.at(wests, strips, boxes[:, 0])
    np.maximum.at(easts, strips, boxes[:, 2])
    return np.stack(np.broadcast_arrays(wests, north, easts, south), axis=1)[wests <= easts]


def without_poles(extent: Doubles) -> Doubles:
    """Data of the whole world looks best without the poles, which Mercator makes half of the picture."""
    north, south = _INHABITED
    if not len(extent) or np.ptp(extent[:, ::2]) < 0.9 or extent[0, 1] > 0.5 or extent[0, 3] < 0.5:
        return extent
    return extent.clip((-np.inf, north, -np.inf, north), (np.inf, south, np.inf, south))
