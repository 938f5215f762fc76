"""The small files beside a picture that tell a GIS where it lies."""

from html import escape
from pathlib import Path

from xgis_py.export.images import write_whole
from xgis_py.geo.georeference import Georeference


def write_world_file(picture: Path, place: Georeference) -> None:
    """map.png gets map.pgw. That cannot name a coordinate system, so map.png.aux.xml does, for GDAL."""
    # Its order is by columns, and its origin is the middle of the first pixel.
    terms = [*place.matrix[:, :2].T.ravel().tolist(), *(place.matrix @ (0.5, 0.5, 1)).tolist()]
    suffix = f"{picture.suffix[:2]}{picture.suffix[-1]}w".lower()
    write_whole(picture.with_suffix(suffix), "".join(f"{term:.12f}\n" for term in terms).encode())
    system = f"<PAMDataset>\n  <SRS>{escape(place.crs)}</SRS>\n</PAMDataset>\n"
    write_whole(picture.with_name(f"{picture.name}.aux.xml"), system.encode())
