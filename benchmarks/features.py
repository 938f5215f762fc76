"""Time what the race leaves out, on inputs that it does not use.

    python benchmarks/features.py [pictures edits poster server] [--only NAME]

pictures  a new Map's first PNG, and then another after a small pan, small and large, beside MapLibre Native
edits     an edit of Liberty over Paris, and the next picture up to its submission
poster    a 8000x6000 PNG of another schema's tiles
server    tiles through `xgis serve`, for one client and for eight

Times are milliseconds, the least of three. Kernels and pipelines are warm. It needs XGIS_TEST_DATA, as the
tests do, and mapli. benchmarks/data.py times GeoDataFrames and picking.
"""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
import time
import urllib.request
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import race

from xgis_py import Map, XgisWarning

ASSETS = race.DATA / "assets"
PLACES = ("bangkok", "chicago", "nepal", "norway", "sanfrancisco", "uruguay")
SIZES = (512, 512), (1920, 1080)
FONT = ["NotoCJK"]


def timed(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e3


def tile_source(folder, suffix, zoom="*", **options):
    """A source of the tiles in a folder, and a camera on their middle."""
    names = [file.name.split(".")[0] for file in folder.glob(f"{zoom}-*-*{suffix}")]
    tiles = np.array([name.split("-") for name in names], int)
    (z, west, north), (_, east, south) = tiles.min(0).tolist(), (tiles.max(0) + 1).tolist()
    bounds = [*race.lonlat(z, west + 0.01, south - 0.01), *race.lonlat(z, east - 0.01, north + 0.01)]
    source = {"tiles": [f"file://{folder}/{{z}}-{{x}}-{{y}}{suffix}"], "maxzoom": z, "bounds": bounds}
    return source | options, {
        "center": race.lonlat(z, (west + east) / 2, (north + south) / 2),
        "zoom": z + 0.3,
    }


def streets(place, name):
    style = json.loads((ASSETS / f"styles/{name}.json").read_text().replace("local://", f"file://{ASSETS}/"))
    source, camera = tile_source(ASSETS / "real-world" / place, ".mvt", type="vector")
    by_id = {layer["id"]: layer for layer in style["layers"]}
    style["layers"] = [by_id.get(it.pop("ref", None), {}) | it for it in style["layers"]]
    for layer in style["layers"]:
        if "text-font" in layer.get("layout", {}):
            layer["layout"]["text-font"] = FONT  # the only one with every range, which the peer insists on
    return style | {"sources": dict.fromkeys(style["sources"], source)}, camera


def one_layer(source, kind, **paint):
    layer = {"id": kind, "type": kind, "source": "data", "paint": paint}
    paper = {"id": "paper", "type": "background", "paint": {"background-color": "#eee"}}
    return {"version": 8, "sources": {"data": source}, "layers": [paper, layer]}


def scenes(scratch):
    """Each has a name, a style, a camera, and whether the peer can draw it."""
    for place in PLACES:
        yield place, *streets(place, place), True
    for place in ("chicago", "sanfrancisco", "nepal"):
        yield f"{place} in bright-v9", *streets(place, "bright-v9"), True
    source, camera = tile_source(ASSETS / "tiles", ".satellite.png", 17, type="raster", tileSize=256)
    yield "raster", one_layer(source, "raster"), camera, True
    source, camera = tile_source(ASSETS / "tiles/terrain", ".terrain.png", 10, type="raster-dem")
    yield "hillshade", one_layer(source, "hillshade"), camera, True
    for count in (1000, 100_000):
        places = np.random.default_rng(0).normal(0, (6, 3), (count, 2)).round(5).tolist()
        points = [
            {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": it}}
            for it in places
        ]
        (file := scratch / f"{count}.json").write_text(
            json.dumps({"type": "FeatureCollection", "features": points})
        )
        style = one_layer(
            {"type": "geojson", "data": f"file://{file}"}, "heatmap", **{"heatmap-weight": 300 / count}
        )
        yield f"heatmap of {count:,}", style, {"center": (0, 0), "zoom": 4.3}, True
    bright = race.absolute(race.DATA / "basemap/bright.json")
    for name, zoom in itertools.product(("mercator", "globe"), (2.3, 5.3)):
        yield (
            f"Bright, {name}, zoom {zoom}",
            bright | {"projection": {"type": name}},
            {"center": (7, 51), "zoom": zoom},
            False,
        )


def two_pictures(engine, style, size, camera):
    made, (x, y) = [], camera["center"]
    first = timed(lambda: made.append(engine(style, size)) or made[0].png(**camera))
    return first, timed(lambda: made[0].png(center=(x + 5 / 2 ** camera["zoom"], y), zoom=camera["zoom"]))


def pictures(only):
    with tempfile.TemporaryDirectory() as scratch:
        for (name, style, camera, has_peer), size in itertools.product(scenes(Path(scratch)), SIZES):
            if only in name:
                engines = list(race.ENGINES.values())[: 1 + has_peer]
                runs = [[two_pictures(it, style, size, camera) for it in engines] for _ in range(3)]
                first, again = (" / ".join(f"{it:.0f}" for it in row) for row in np.min(runs, 0).T)
                print(f"{name}, {size[0]}x{size[1]}: first {first}, again {again}", flush=True)


def edits(only):
    def widths(n):
        return ["interpolate", ["linear"], ["zoom"], 10, 1, 18, 9 + n]

    changes = {
        "nothing": lambda m, n: None,
        "a colour": lambda m, n: m.set_paint_property("water", "fill-color", f"#00{n}"),
        "a width": lambda m, n: m.set_paint_property("road_minor", "line-width", widths(n)),
        "a label's colour": lambda m, n: m.set_paint_property("poi_r1", "text-color", f"#00{n}"),
        "a filter": lambda m, n: m.set_filter("road_minor", ["!=", ["get", "class"], f"{n}"]),
        "a line's cap": lambda m, n: m.set_layout_property(
            "road_minor", "line-cap", ("butt", "square")[n % 2]
        ),
        "a label's size": lambda m, n: m.set_layout_property("poi_r1", "text-size", 13 + n),
        "hiding labels": lambda m, n: m.set_layout_property(
            "poi_r7", "visibility", ("none", "visible")[n % 2]
        ),
        "an image": lambda m, n: m.add_image(f"new {n}", np.zeros((8, 8, 4), np.uint8)),
        "the same style": lambda m, n: m.set_style(race.absolute(race.STYLE)),
    }
    with Map(race.absolute(race.STYLE), size=SIZES[1], center=(2.34, 48.878), zoom=15.3) as map_:
        map_.render()
        for name, change in changes.items():
            runs = []
            for n in range(3 * (only in name)):
                edit = timed(lambda: change(map_, n))  # noqa: B023 (it is called at once)
                map_.render()
                runs.append((edit, sum(map_.last_frame.timings.values())))
            if runs:
                print("{}: edit {:.1f}, picture {:.1f}".format(name, *np.min(runs, 0)), flush=True)


def poster(_):
    style, camera = streets("nepal", "bright-v9")
    with tempfile.TemporaryDirectory() as scratch:
        for size in ((4000, 3000), (8000, 6000)):
            with Map(style, size=(4000, 3000), pixel_ratio=size[0] / 4000, **camera) as map_:
                print(f"poster, {size[0]}x{size[1]}: {timed(lambda: map_.save(Path(scratch, 'a.png'))):.0f}")


def server(_):
    style, _ = streets("nepal", "nepal")
    tiles = [file.stem.replace("-", "/") for file in sorted((ASSETS / "real-world/nepal").iterdir())]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "nepal.json")).write_text(json.dumps(style))
        with Map(style) as map_:
            map_.render_tile(*map(int, tiles[0].split("/")))
            spent = timed(lambda: [map_.render_tile(*map(int, it.split("/"))) for it in tiles[1:]])
            print(f"render_tile: {spent / len(tiles[1:]):.1f} a tile")
        for clients in (1, 8):
            command = [*race.XGIS, "serve", file, "--port=0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as it:
                address = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in it.stdout)))[0]
                urls = [f"{address}/styles/nepal/512/{tile}.png" for tile in tiles]
                opener.open(urls.pop(0)).read()
                with ThreadPoolExecutor(clients) as pool:
                    new, kept = (
                        timed(lambda: list(pool.map(lambda url: opener.open(url).read(), urls))) / len(urls)  # noqa: B023
                        for _ in range(2)
                    )
                it.terminate()
            print(f"server, {clients} at a time: {new:.1f} a tile, {kept:.1f} from its cache", flush=True)


def main():
    workloads = {it.__name__: it for it in (pictures, edits, poster, server)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(workloads))
    parser.add_argument("--only", default="", help="the pictures or edits that have this in their names")
    options = parser.parse_args()
    warnings.simplefilter("ignore", XgisWarning)
    for name in options.workloads:
        workloads[name](options.only)


if __name__ == "__main__":
    main()
