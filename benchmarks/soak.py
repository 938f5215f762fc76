"""Long runs that check xgis neither crashes, hangs nor grows. tests/robustness has their short forms.

    python -m benchmarks.soak [mutants] [renders] [maps] [geojson]

With NUMBA_BOUNDSCHECK=1 and an XGIS_CACHE_DIR of its own, `mutants` also finds any kernel that reads or
writes outside an array. The exit status is 1 if a check fails.
"""

import argparse
import faulthandler
import json
import multiprocessing
import os
import random
import sys
import tempfile
import time
import tracemalloc
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from tests import drawing
from tests.robustness import village
from tests.robustness.extremes import ODD, extreme_layers
from tests.robustness.scenes import resident_bytes
from xgis_py import Map, XgisError, XgisWarning

DATA = Path(os.environ.get("XGIS_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
HANG_SECONDS = 120
GROWTH = 1.1
"""How far memory may rise above its level when the caches are full."""
SCALING = 12
"""How much more time and memory ten times the GeoJSON may take."""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument("--share", type=float, default=1, help="0.1 does a tenth of the rounds")
    options = parser.parse_args()
    passed = [alone(run, name, options.share) for name in options.checks or CHECKS]
    sys.exit(not all(passed))


def alone(function, *arguments):
    """In a fresh process, so that one measurement of memory cannot hide another."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(name, share):
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("ignore", XgisWarning)
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        passed, summary = CHECKS[name](Path(folder), share)
    print(f"{name}: {'passed' if passed else 'FAILED'}. {summary}", flush=True)
    return passed


def watched(rounds):
    """Ends the process, with a traceback, if one round hangs."""
    for it in rounds:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        yield it
    faulthandler.cancel_dump_traceback_later()


def mutants(folder, share):
    """Any exception but an XgisError ends the run."""
    path, odd = folder / "tile", list(extreme_layers())
    with village.open_map(path, size=(64, 64)) as map_:
        drawn = list(village.show_mutants(map_, path, watched(range(round(20_000 * share)))))
        path.write_bytes(village.tile(**ODD))
        map_.jump_to(zoom=1.5, pitch=40)
        for _, layer in watched(odd):
            try:
                map_.set_style(map_.style | {"layers": [layer]})
                map_.render(), map_.query_rendered_features([[0, 0], [64, 64]])
            except XgisError:
                continue
    return any(drawn), f"Of {len(drawn):,} tiles {sum(drawn):,} were drawn; {len(odd):,} extreme properties"


def somewhere(chance):
    """In Paris or the Ruhr, where the test data is."""
    if chance.random() < 0.8:
        center, zoom = (chance.uniform(2.29, 2.39), chance.uniform(48.865, 48.893)), chance.uniform(14, 19)
    else:
        center, zoom = (chance.uniform(6.8, 7.6), chance.uniform(51.3, 51.6)), chance.uniform(0, 13)
    return {
        "center": center,
        "zoom": zoom,
        "bearing": chance.uniform(0, 360),
        "pitch": chance.choice((0, 40)),
    }


def steady(levels):
    """The caches fill in the first half."""
    full, tenths = levels[len(levels) // 2], levels[:: max(len(levels) // 10, 1)]
    growth = max(levels[len(levels) // 2 :]) / full
    return (
        growth <= GROWTH,
        f"MiB: {[it >> 20 for it in tenths]}; the second half peaks at {growth:.3f} times",
    )


def renders(_, share):
    chance, levels = random.Random(0), []
    with Map(DATA / "basemap/liberty.json", (256, 256)) as map_:
        for number in watched(range(round(2000 * share))):
            map_.jump_to(**somewhere(chance))
            map_.render()
            if number % 20 == 19:
                levels.append(resident_bytes())
    return steady(levels)


def maps(_, share):
    chance, levels = random.Random(0), []
    for _ in watched(range(round(200 * share))):
        with Map(DATA / "basemap/liberty.json", (256, 256), **somewhere(chance)) as map_:
            map_.render()
        levels.append(resident_bytes())
    return steady(levels)


def geojson(folder, share):
    ratios = {}
    for kind in ("Point", "LineString", "Polygon", "one ring"):
        small, large = (alone(cost, folder, kind, round(it * share)) for it in (30_000, 300_000))
        ratios[kind] = np.divide(large, small).round(1).tolist()
    return np.max(list(ratios.values())) <= SCALING, f"Ten times the data takes (time, memory): {ratios}"


def cost(folder, kind, count):
    """The CPU seconds to draw a file of `count` features, and the most memory that it took."""

    def draw(count):
        layers = (
            [drawing.layer("circle", radius=1)] if kind == "Point" else map(drawing.layer, ("fill", "line"))
        )
        document = drawing.style([], *layers, data=str(folder / f"{count}.json"))
        started = time.process_time()
        drawing.draw(document, size=(512, 512), zoom=2)
        return time.process_time() - started

    for size in (100, count):
        (folder / f"{size}.json").write_text(json.dumps(drawing.collection(*features(kind, size))))
    draw(100)
    seconds = min(draw(count), draw(count))
    tracemalloc.start()
    draw(count)
    return seconds, tracemalloc.get_traced_memory()[1]


def features(kind, count):
    chance = np.random.default_rng(0)
    if kind == "one ring":
        angles = np.linspace(0, 2 * np.pi, 8 * count)
        radii = 30 + 3 * np.sin(200 * angles) + chance.normal(0, 0.002, len(angles))
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]
        return [drawing.feature("Polygon", [ring.round(6).tolist()])]
    angles = np.linspace(0, 2 * np.pi, 8)
    rings = chance.uniform(-40, 40, (count, 1, 2)) + 0.2 * np.column_stack([np.cos(angles), np.sin(angles)])
    shapes = {"Point": rings[:, 0], "LineString": rings, "Polygon": rings[:, None]}[kind]
    return [drawing.feature(kind, it, rank=n) for n, it in enumerate(shapes.round(6).tolist())]


CHECKS = {"mutants": mutants, "renders": renders, "maps": maps, "geojson": geojson}

if __name__ == "__main__":
    main()
