import io

import numpy as np
import pytest
from PIL import Image

from xgis_py import Map
from xgis_py.geo.mercator import to_lonlat

# Metres for a step of blue, and the height of black. Red and green are the higher digits, in base 256.
ENCODINGS = {"mapbox": (0.1, -10_000), "terrarium": (1 / 256, -32_768), "custom": (0.5, -100)}
CUSTOM = {"redFactor": 32_768, "greenFactor": 128, "blueFactor": 0.5, "baseShift": 100}


class Land:
    """Writes raster-dem tiles to a folder, and opens maps on them."""

    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def source(self, metres, corner=(15, 1 << 14, 1 << 14), side=64, encoding="mapbox"):
        """Cut `metres` into tiles of `side` texels. `corner` is the top left one."""
        self.count += 1
        folder = self.folder / str(self.count)
        folder.mkdir()
        step, black = ENCODINGS[encoding]
        codes = np.round((metres - black) / step).astype(np.int64)
        rgb = np.stack([codes >> 16, codes >> 8, codes], -1).astype(np.uint8)
        z, west, north = corner
        for row, column in np.ndindex(metres.shape[0] // side, metres.shape[1] // side):
            tile = rgb[row * side : (row + 1) * side, column * side : (column + 1) * side]
            Image.fromarray(tile).save(folder / f"{z}-{(west + column) % (1 << z)}-{north + row}.png")
        source = {"type": "raster-dem", "tiles": [f"{folder}/{{z}}-{{x}}-{{y}}.png"], "encoding": encoding}
        return source | {"tileSize": side, "maxzoom": z} | (CUSTOM if encoding == "custom" else {})

    def map(self, source, kind, paint=None, at=(15, (1 << 14) + 0.5, (1 << 14) + 0.5), size=(32, 32), **view):
        """A map with one layer. `at` is its centre, in tiles of some zoom."""
        layer = {"id": "relief", "type": kind, "source": "dem", "paint": paint or {}}
        center = to_lonlat(np.divide(at[1:], 1 << at[0]))
        style = {"version": 8, "sources": {"dem": source}, "layers": [layer]}
        return Map(style, size, center=center, attribution=False, **{"zoom": at[0] - 3} | view)

    def render(self, *args, **options):
        with self.map(*args, **options) as map_:
            return self.premultiplied(map_.render())

    @staticmethod
    def premultiplied(picture):
        """Straight alpha would blow up the rounding of faint pixels."""
        rgba = (
            np.array(Image.open(io.BytesIO(picture)).convert("RGBA")) if type(picture) is bytes else picture
        )
        return np.concatenate([rgba[..., :3] * (rgba[..., 3:] / 255), rgba[..., 3:]], -1)


@pytest.fixture
def land(tmp_path):
    return Land(tmp_path)
