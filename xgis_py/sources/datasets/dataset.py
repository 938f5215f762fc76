"""A copy of a user's features, which serves as a GeoJSON source's `data`."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from xgis_py.errors import SourceError
from xgis_py.sources.attributes import numbered
from xgis_py.sources.datasets.fields import Fields
from xgis_py.sources.fetch import as_utf8
from xgis_py.sources.geojson.write import write_features
from xgis_py.table.arrays import Doubles
from xgis_py.table.column import ABSENT
from xgis_py.table.features import Attributes
from xgis_py.table.geometry import Geometry
from xgis_py.table.survey import box_round


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`geometry` is in world units, with its rings wound. It never changes, so maps may share it."""

    geometry: Geometry
    attributes: Attributes

    @classmethod
    def with_ids(cls, geometry: Geometry, attributes: Attributes) -> "Dataset":
        """Features are numbered if none has an id."""
        ids = attributes.ids().values
        lacks_ids = ids.dtype == object and all(id is ABSENT for id in ids)
        return cls(geometry, numbered(attributes, len(geometry.kinds)) if lacks_ids else attributes)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """GeoJSON that draws the same picture."""
        rows = np.arange(len(self.geometry.kinds), dtype=np.int32)
        own = self.attributes
        features = write_features(self.geometry, own.for_export() if isinstance(own, Fields) else own, rows)
        for feature in features if isinstance(own, Fields) else ():
            feature["properties"] = {key: it for key, it in feature["properties"].items() if it is not None}
        return {"type": "FeatureCollection", "features": features}


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """GeoJSON objects as they were at one moment."""

    text: bytes
    name: str = "its data"
    """What messages call it."""

    @property
    def __geo_interface__(self) -> Any:
        """The text may be a file's, with one feature on each line."""
        values = msgspec.json.Decoder().decode_lines(as_utf8(self.text, self.name).replace(b"\x1e", b" "))
        return values[0] if len(values) == 1 else {"type": "FeatureCollection", "features": values}


def check_degrees(lonlat: Doubles, advice: str) -> None:
    """`lonlat` is (N, 2), and finite."""
    west, south, east, north = box_round(lonlat)
    longitude, latitude = max(-west, east), max(-south, north)
    if longitude > 720 or latitude > 360:
        raise SourceError(f"coordinates as large as {max(longitude, latitude):.7g} are not degrees. {advice}")
    if latitude > 90.001:
        raise SourceError(f"a latitude of {latitude:g} is past the pole. Longitude comes first. {advice}")
