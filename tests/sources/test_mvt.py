import contextlib

import numpy as np
import pytest

from tests.makers import box, field, line, mvt, point, polygon, shapes, varint
from xgis_py.errors import LimitError, SourceError
from xgis_py.geo.tile import TileID
from xgis_py.sources.mvt.tile import VectorTile
from xgis_py.table.clip import zoom_in
from xgis_py.table.column import ABSENT

FEATURES = [
    point((1, 2), (-3, 4), id=7, name="Zürich", rank=1, open=True, mixed="a"),
    line([(0, 0), (10, 0)], [(5, 5), (6, 6), (7, 5)], id=8, rank=-2, open=False, mixed=2**63 + 1),
    polygon(box(0, 0, 9, 9), box(2, 2, 3, 3)[::-1], id=9, name="Zürich", rank=2.5, open=True, mixed=True),
    point((0, 0), id=10, rank=np.float32(0.25), open=True),
]
TILE = mvt({"things": FEATURES, "empty": []})


def read(data, promote_id=None):
    return VectorTile(data, TileID(0, 0, 0), "the tile", promote_id)


def values(column, count=4):
    return column.objects(count)


def raw_layer(kind, words):
    return field(3, field(1, b"a") + field(2, field(3, kind) + field(4, b"".join(map(varint, words)))))


@pytest.mark.parametrize("extent", [512, 4096, 16384])
def test_geometry_is_scaled_and_rings_are_closed(extent):
    geometry, scale = read(mvt({"a": FEATURES}, extent))["a"].geometry, 8192 / extent
    expected = [[[*part, *part[: kind == 3]] for part in parts] for kind, parts, _, _ in FEATURES]
    assert shapes(geometry._replace(xy=geometry.xy / scale)) == expected
    assert geometry.kinds.tolist() == [1, 2, 3, 1]


def test_columns_have_the_narrowest_type_and_only_their_own_values():
    column = read(TILE)["things"].attributes.column
    assert column("name").values.tolist() == ["Zürich", ABSENT]
    assert values(column("name")) == ["Zürich", ABSENT, "Zürich", ABSENT]
    assert (column("rank").values.dtype, values(column("rank"))) == (np.float64, [1, -2, 2.5, 0.25])
    assert (column("open").values.dtype, values(column("open"))) == (bool, [True, False, True, True])
    assert values(column("mixed")) == ["a", 2**63 + 1, True, ABSENT]
    assert values(column("other")) == [ABSENT] * 4
    assert column("name") is column("name")


def test_rows():
    attributes = read(TILE)["things"].attributes
    assert [attributes.row(i) for i in range(4)] == [feature[3] for feature in FEATURES]


def test_ids():
    assert values(read(TILE)["things"].attributes.ids()) == [7, 8, 9, 10]
    odd = mvt({"a": [point((0, 0), id=0), point((0, 0)), point((0, 0), id=2**64 - 1)]})
    assert values(read(odd)["a"].attributes.ids(), 3) == [0, ABSENT, 2**64 - 1]


@pytest.mark.parametrize(
    ("promote_id", "ids"),
    [("open", [1, 0, 1, 1]), ({"things": "rank"}, [1, -2, 2.5, 0.25]), ({"x": "rank"}, [7, 8, 9, 10])],
)
def test_promoted_ids(promote_id, ids):
    assert values(read(TILE, promote_id)["things"].attributes.ids()) == ids


def test_unknown_fields_and_kinds_are_skipped():
    assert list(read(field(9, b"extension") + TILE + field(16, 5))) == ["things"]
    assert len(read(raw_layer(0, [9, 2, 2]))["a"]) == 0


def test_version_1_habits():
    closed_line, open_ring = [9, 0, 0, 18, 2, 0, 0, 2, 15], [9, 0, 0, 18, 2, 0, 0, 2]
    for data in (raw_layer(2, closed_line), raw_layer(3, open_ring)):
        assert shapes(read(data)["a"].geometry) == [[[(0, 0), (2, 0), (2, 2), (0, 0)]]]


@pytest.mark.parametrize("words", [[9, 2], [(2**28) << 3 | 1, 2, 2], [12, 2, 2]])
def test_a_corrupt_layer_spoils_only_itself(words):
    tile = read(TILE + raw_layer(2, words))
    assert len(tile["things"]) == 4
    with pytest.raises(SourceError, match="the tile: layer 'a' is corrupt"):
        tile["a"]


@pytest.mark.parametrize("data", [TILE[:-9], b"<html>Not found</html>", b"\x89PNG\r\n\x1a\n"])
def test_other_bytes_are_refused(data):
    with pytest.raises(SourceError, match="not a vector tile"):
        read(data)


def test_the_limit_on_layers():
    with pytest.raises(LimitError, match="4096 layers"):
        read(field(3, b"") * 5000)


def test_mutated_tiles_give_sound_tables_or_an_error():
    random, sound = np.random.default_rng(1), 0
    for _ in range(3000):
        data = np.frombuffer(TILE, np.uint8).copy()
        data[random.integers(len(data), size=2)] = random.choice(
            [0, 1, 9, 15, 127, 255, random.integers(256)], 2
        )
        with contextlib.suppress(SourceError):
            for table in read(data.tobytes()).values():
                for _, parts, points, xy, along in (table.geometry, zoom_in(table, TileID(9, 0, 0), 8)):
                    assert (parts[-1], points[-1], len(along)) == (len(points) - 1, len(xy), parts[-1])
                    assert (np.diff(parts) >= 0).all() and (np.diff(points) > 0).all()
                for column in (table.attributes.ids(), *map(table.attributes.column, ("name", "mixed"))):
                    assert len(column.dense(len(table))) == len(table)
                for feature in range(len(table)):
                    table.attributes.row(feature)
                sound += 1
    assert 300 < sound < 2700
