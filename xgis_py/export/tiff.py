"""TIFF, with GeoTIFF's tags where the picture has a place."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib

from xgis_py.export.pieces import BAND_STEP
from xgis_py.export.png import THREADS
from xgis_py.geo.georeference import Georeference
from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.table.arrays import Bytes

_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION, _KEY_DIRECTORY, _TEXTS = 33550, 33922, 34264, 34735, 34737
_MODEL_KEY, _RASTER_KEY, _PROJECTED_CRS_KEY, _CITATION_KEY = 1024, 1025, 3072, 3073
_PROJECTED, _PIXEL_IS_AREA, _USER_DEFINED = 1, 1, 32767
_CITATION = (
    'ESRI PE String = PROJCS["unknown",GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",{radius},0]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["custom_proj4"],UNIT["metre",1],'
    'EXTENSION["PROJ4","{}"]]|'
)
"""How GDAL carries a projection that GeoTIFF has no code for."""
_CLASSIC_BYTES = 4 * 10**9
"""Past this, offsets might not fit in 32 bits, and the file is a BigTIFF."""


def write_tiff(
    file: BinaryIO,
    bands: Iterable[Bytes],
    shape: tuple[int, int, int],
    dpi: float | None,
    place: Georeference | None,
) -> None:
    """`shape` is the rows, the columns, and 3 or 4 channels."""
    import tifffile

    tifffile.imwrite(
        file,
        _strips(bands, shape[2]),
        shape=shape,
        dtype=np.uint8,
        bigtiff=math.prod(shape) > _CLASSIC_BYTES,
        photometric="rgb",
        planarconfig="contig",
        extrasamples=["unassalpha"] * (shape[2] - 3),
        compression="adobe_deflate",
        rowsperstrip=BAND_STEP,
        resolution=(dpi, dpi) if dpi else None,
        resolutionunit="inch" if dpi else None,
        extratags=_geo_tags(place) if place else [],
        software="xgis",
        metadata=None,
    )


def _strips(bands: Iterable[Bytes], channels: int) -> Iterator[bytes]:
    def deflate(rows: Bytes) -> bytes:
        return isal_zlib.compress(np.stack([rows[..., channel] for channel in range(channels)], 2))

    with ThreadPoolExecutor(THREADS, "xgis-deflate") as pool:
        for band in bands:
            yield from pool.map(deflate, np.split(band, range(BAND_STEP, len(band), BAND_STEP)))


def _geo_tags(place: Georeference) -> list[Any]:
    (a, b, left), (d, e, top) = place.matrix.tolist()
    # Every reader knows a scale and a tie point. Only a turned picture needs the matrix.
    if b == d == 0 and a > 0:
        doubles = {_PIXEL_SCALE: [a, -e, 0], _TIE_POINT: [0, 0, 0, left, top, 0]}
    else:
        doubles = {_TRANSFORMATION: [a, b, 0, left, d, e, 0, top, 0, 0, 0, 0, 0, 0, 0, 1]}
    tags: list[Any] = [(tag, "d", len(values), values, True) for tag, values in doubles.items()]
    if place.crs.startswith("EPSG:"):
        model, system = _PROJECTED, (_PROJECTED_CRS_KEY, 0, 1, int(place.crs.removeprefix("EPSG:")))
    else:
        text = _CITATION.format(place.crs.removesuffix(" +type=crs"), radius=EARTH_RADIUS)
        model, system = _USER_DEFINED, (_CITATION_KEY, _TEXTS, len(text), 0)
        tags.append((_TEXTS, "s", 0, text, True))
    # A version and a count, and then for each key: where its value is, how long, and it or its offset.
    directory = [1, 1, 0, 3, _MODEL_KEY, 0, 1, model, _RASTER_KEY, 0, 1, _PIXEL_IS_AREA, *system]
    return [*tags, (_KEY_DIRECTORY, "H", len(directory), directory, True)]
