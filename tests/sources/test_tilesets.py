import contextlib
import gzip
import itertools
import json
import sqlite3
import zlib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, quote

import numpy as np
import pytest
from pmtiles.tile import zxy_to_tileid

from tests.makers import mvt, picture, point, write_mbtiles, write_pmtiles
from xgis_py.errors import LimitError, SourceError, XgisError
from xgis_py.geo.tile import TileID
from xgis_py.limits import TILE_BYTES
from xgis_py.sources.tilesets.pmtiles import PMTiles, tile_number

ROOT = TileID(0, 0, 0)


def named(name):
    return mvt({name: [point((1, 1))]})


NAMES = {TileID(3, x, y): "sea" if x < 4 else f"{x}/{y}" for x in range(8) for y in range(7)} | {ROOT: "root"}
TILES = {tile: named(name) for tile, name in NAMES.items()}


def check_all(source):
    with ThreadPoolExecutor(4) as pool:
        assert [list(layers) for layers in pool.map(source.load, NAMES)] == [[n] for n in NAMES.values()]
    assert source.load(TileID(3, 5, 7)) is None and source.load(TileID(1, 0, 0)) is None
    assert (source.minzoom, source.maxzoom) == (0, 3)


def test_tile_numbers_agree_with_the_reference_library():
    random = np.random.default_rng(0)
    for z in [*range(27)] * 5:
        tile = TileID(z, *random.integers(2**z, size=2).tolist())
        assert tile_number(tile) == zxy_to_tileid(*tile)


@pytest.mark.parametrize("compression", ["NONE", "GZIP", "BROTLI", "ZSTD"])
@pytest.mark.parametrize("leaf_size", [None, 5])
def test_pmtiles(source, tmp_path, compression, leaf_size):
    write_pmtiles(tmp_path / "a.pmtiles", TILES, compression=compression, leaf_size=leaf_size)
    check_all(source("vector", url="a.pmtiles"))


@pytest.mark.parametrize(("kind", "write"), [("pmtiles", write_pmtiles), ("mbtiles", write_mbtiles)])
def test_ways_to_name_an_archive(source, tmp_path, kind, write):
    path = write(tmp_path / f"my café #1 100%.{kind}", TILES)
    for url in (path.name, str(path), path.as_uri(), f"{kind}://{path}", f"{kind}://{path.as_uri()}"):
        check_all(source("vector", url=url))
    check_all(source("vector", tiles=[f"{kind}://{path.name}/{{z}}/{{x}}/{{y}}"]))


@pytest.mark.parametrize("name", ["a.pmtiles", "a.mbtiles", "a.json"])
def test_a_missing_or_foreign_file_is_named(source, tmp_path, name):
    with pytest.raises(SourceError, match=f"source 's': .*{name} is missing"):
        source("vector", url=name)
    (tmp_path / name).write_text("some other file" * 20)
    with pytest.raises(SourceError, match=f"source 's': .*{name} (is not|cannot be read)"):
        source("vector", url=name)


def test_mutated_pmtiles_give_bytes_or_an_error(tmp_path, fetcher):
    path = write_pmtiles(tmp_path / "a.pmtiles", TILES, compression="NONE", leaf_size=9)
    original, random, failures = np.fromfile(path, np.uint8), np.random.default_rng(2), 0
    for _ in range(400):
        data = original.copy()
        data[random.integers(8, 300, size=2)] = random.integers(256, size=2)
        data.tofile(path)
        try:
            with contextlib.closing(PMTiles(str(path), fetcher)) as archive:
                assert all(isinstance(archive.read(tile), bytes | None) for tile in list(TILES)[::6])
        except XgisError:
            failures += 1
    assert 40 < failures < 360


def bulky(tmp_path, name):
    """An archive whose tile 1/0/0 lies past the first range that is read."""
    tiles = {ROOT: np.random.default_rng(0).bytes(20_000), (1, 0, 0): named(name)}
    return write_pmtiles(tmp_path / "a.pmtiles", tiles).read_bytes()


def test_remote_pmtiles_ranges_are_cached(source, server, tmp_path):
    server.routes["/a.pmtiles"] = 200, {"ETag": '"1"', "Cache-Control": "max-age=99"}, bulky(tmp_path, "old")
    for url in (f"pmtiles://{server.url}/a.pmtiles?key=1", f"{server.url}/a.pmtiles?key=1"):
        assert list(source("vector", url=url).load(TileID(1, 0, 0))) == ["old"]
    assert [bool(request.headers["Range"]) for request in server.requests] == [True, True]


def test_a_replaced_archive_is_noticed(source, server, tmp_path):
    server.routes["/a.pmtiles"] = 200, {"ETag": '"1"', "Cache-Control": "max-age=99"}, bulky(tmp_path, "old")
    remote, local = source("vector", url=f"{server.url}/a.pmtiles"), source("vector", url="a.pmtiles")
    server.routes["/a.pmtiles"] = 200, {"ETag": '"2"'}, bulky(tmp_path, "a longer new name")
    assert list(remote.load(TileID(1, 0, 0))) == list(local.load(TileID(1, 0, 0))) == ["a longer new name"]


def test_a_server_without_ranges(source, server, tmp_path):
    server.routes["/a.pmtiles"] = 200, {"Accept-Ranges": "none"}, bulky(tmp_path, "a")
    with pytest.raises(SourceError, match="does not answer range requests"):
        source("vector", url=f"{server.url}/a.pmtiles")


def test_a_cut_archive_fails_and_is_not_absent(source, tmp_path):
    (tmp_path / "a.pmtiles").write_bytes(bulky(tmp_path, "a")[:-10])
    with pytest.raises(SourceError, match=r"source 's', tile 1/0/0: .*cut short"):
        source("vector", url="a.pmtiles").load(TileID(1, 0, 0))


def test_mbtiles_with_a_view_and_no_metadata_in_a_read_only_folder(source, tmp_path):
    with contextlib.closing(sqlite3.connect(write_mbtiles(tmp_path / "a.mbtiles", TILES))) as database:
        database.executescript(
            "pragma journal_mode = wal; drop table metadata; alter table tiles rename to stored;"
            "create view tiles as select * from stored"
        )
    tmp_path.chmod(0o555)
    try:
        check_all(source("vector", url="a.mbtiles"))
    finally:
        tmp_path.chmod(0o755)


def test_the_style_overrides_metadata(source, tmp_path):
    layers = json.dumps({"vector_layers": [{"id": "sea"}]})
    write_mbtiles(
        tmp_path / "a.mbtiles", TILES, attribution="Us", bounds="1, 1,50,50", minzoom="", json=layers
    )
    opened = source("vector", url="a.mbtiles", maxzoom=2)
    assert (opened.minzoom, opened.maxzoom, opened.attribution, opened.listed_layers) == (0, 2, "Us", {"sea"})
    assert [opened.covers(tile) for tile in ROOT.children()] == [False, True, False, False]


def test_bounds_across_the_antimeridian(source):
    opened = source("vector", tiles=["{z}/{x}/{y}"], bounds=[170, -10, -170, 10])
    assert [opened.covers(TileID(2, x, 1)) for x in range(4)] == [True, False, False, True]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zlib.compress])
@pytest.mark.parametrize("scheme", ["xyz", "tms"])
def test_a_folder(source, tmp_path, pack, scheme):
    for (z, x, y), data in TILES.items():
        path = tmp_path / f"t/{z}/{x}/{y if scheme == 'xyz' else 2**z - 1 - y}.pbf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pack(data))
    check_all(source("vector", url="t", scheme=scheme))
    check_all(source("vector", tiles=["t/{z}/{x}/{y}.pbf"], scheme=scheme, maxzoom=3))


def test_tilejson_resolves_against_itself_and_ignores_invalid_values(source, server):
    document = {"tiles": ["{z}/{x}/{y}"], "minzoom": "low", "maxzoom": 3, "bounds": None}
    server.routes["/set/a.json"] = b"\xef\xbb\xbf" + json.dumps(document).encode()
    codings = itertools.cycle([{}, {"Content-Encoding": "gzip"}])
    server.routes |= {f"/set/{t}": (200, next(codings), gzip.compress(data)) for t, data in TILES.items()}
    check_all(source("vector", url=f"{server.url}/set/a.json"))


def test_placeholders(source, server):
    template = server.url + "/{prefix}/{quadkey}{ratio}?box={bbox-epsg-3857}"
    source("raster", tiles=[template], options={"pixel_ratio": 2}).load(TileID(3, 3, 5))
    path, query = server.requests[0].path.split("?")
    assert path == "/35/213@2x"
    eighth = 40075016.68557849 / 8
    assert json.loads(f"[{parse_qs(query)['box'][0]}]") == pytest.approx([-eighth, -2 * eighth, 0, -eighth])


def test_remote_documents_cannot_lead_to_local_files(source, server, tmp_path):
    path = write_pmtiles(tmp_path / "a.pmtiles", TILES)
    document = json.dumps({"tiles": [path.as_uri()]})
    server.routes["/a.json"] = document.encode()
    with pytest.raises(SourceError, match="may not read the local file"):
        source("vector", url=f"{server.url}/a.json")
    for url in (path.as_uri(), f"pmtiles://{path.as_uri()}", f"data:application/json,{quote(document)}"):
        with pytest.raises(SourceError, match="may not read the local file"):
            source("vector", base=f"{server.url}/style.json", url=url)


def test_corrupt_and_oversized_tiles(source, tmp_path):
    tiles = {ROOT: gzip.compress(named("a"))[:-12], (1, 0, 0): gzip.compress(bytes(TILE_BYTES + 1), 1)}
    opened = source("vector", url=str(write_mbtiles(tmp_path / "a.mbtiles", tiles)))
    with pytest.raises(SourceError, match="source 's', tile 0/0/0: it is corrupt"):
        opened.load(ROOT)
    with pytest.raises(LimitError, match=r"tile 1/0/0: .*64 MiB"):
        opened.load(TileID(1, 0, 0))


def test_unsupported_sources(source, tmp_path):
    write_pmtiles(tmp_path / "a.pmtiles", {ROOT: picture((0, 0, 0, 0))}, kind="PNG")
    with pytest.raises(SourceError, match="its tiles are png"):
        source("vector", url="a.pmtiles")
    with pytest.raises(SourceError, match=r"\(mlt\) are not supported"):
        source("vector", tiles=["{z}"], encoding="mlt")
    with pytest.raises(SourceError, match="video sources are not supported"):
        source("video", urls=[])


def test_archives_written_by_other_tools(source, public_data):
    both = [source("vector", url=str(public_data / f"basemap/omt.{kind}tiles")) for kind in ("pm", "mb")]
    for tile in (ROOT, TileID(5, 16, 10), TileID(14, 8298, 5634)):
        first, second = ({n: table.geometry.xy.tobytes() for n, table in s.load(tile).items()} for s in both)
        assert first == second and first["water"]
    whitney = source("raster", url=str(public_data / "files/whitney-webp.pmtiles"))
    assert whitney.covers(TileID(8, 43, 100)) and whitney.load(TileID(8, 43, 100)).shape == (512, 512, 4)
