import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pmtiles.reader import MemorySource, all_tiles


@pytest.fixture
def style(tmp_path):
    """A file with lines, dashes, fills and circles over the west of the world. The far east is plain."""
    rng = np.random.default_rng(5)
    shapes = rng.uniform((-170, -70), (40, 70), (60, 1, 2)) + rng.uniform(-9, 9, (60, 3, 2))
    rings = shapes[:, None, [0, 1, 2, 0]].round(3).tolist()
    (tmp_path / "shapes.geojson").write_text(json.dumps({"type": "MultiPolygon", "coordinates": rings}))
    paints = {
        "fill": {"fill-color": "#c63", "fill-opacity": 0.6},
        "line": {"line-width": 3, "line-dasharray": [3, 1]},
        "circle": {"circle-radius": 9, "circle-color": "#264"},
    }
    document = {
        "version": 8,
        "name": "Shapes",
        "sources": {"s": {"type": "geojson", "data": "shapes.geojson", "attribution": "© Tests"}},
        "layers": [
            {"id": "sea", "type": "background", "paint": {"background-color": "#9cf"}},
            *({"id": kind, "type": kind, "source": "s", "paint": paint} for kind, paint in paints.items()),
        ],
    }
    (tmp_path / "style.json").write_text(json.dumps(document))
    return tmp_path / "style.json"


@pytest.fixture(params=["tiles", "tiles.mbtiles", "tiles.pmtiles"])
def out(request, tmp_path):
    return tmp_path / "out put é" / request.param


@pytest.fixture(scope="session")
def read_tiles():
    """An output's tiles by (z, x, y), read with none of our code."""

    def read(path: Path):
        if path.suffix == ".pmtiles":
            return dict(all_tiles(MemorySource(path.read_bytes())))
        if path.suffix == ".mbtiles":
            with closing(sqlite3.connect(path)) as db:
                assert db.execute("pragma integrity_check").fetchone() == ("ok",)
                return {(z, x, 2**z - 1 - row): data for z, x, row, data in db.execute("select * from tiles")}
        return {tuple(map(int, it.with_suffix("").parts[-3:])): it.read_bytes() for it in path.glob("*/*/*")}

    return read


@pytest.fixture(scope="session")
def assert_same_pictures():
    """No pixel is off by more than 2 levels, bar 0.1% on edges."""

    def check(ours, theirs):
        assert ours.keys() == theirs.keys()
        for tile in (tile for tile in ours if ours[tile] != theirs[tile]):
            a, b = (
                np.asarray(Image.open(io.BytesIO(it[tile])).convert("RGBA"), int) for it in (ours, theirs)
            )
            assert (np.abs(a - b).max(axis=2) > 2).mean() <= 0.001, tile

    return check
