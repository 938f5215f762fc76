"""Time data from Python, and picking.

    python benchmarks/data.py [points moving polygons raster hover]

Times are milliseconds on the wall clock. `cpu` is a frame up to its submission: with a software adapter,
the drawing itself then takes far longer than on a GPU. `hover` needs XGIS_TEST_DATA, as the tests do.
"""

import os
import resource
import sys
import time
from pathlib import Path
from warnings import catch_warnings

import numpy as np

from xgis_py import Map

DATA = Path(os.environ.get("XGIS_TEST_DATA", Path(__file__).resolve().parents[2] / "shared/data"))
BLANK = {"version": 8, "sources": {}, "layers": []}
SIZE = 1920, 1080
random = np.random.default_rng(0)


def timed(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e3


def frame_cpu(map_):
    return sum(map_.last_frame.timings.values())


def cloud(count):
    speed = random.uniform(0, 100, count)
    speed[::10] = np.nan
    return {"lon": random.normal(10, 5, count), "lat": random.normal(48, 3, count), "speed": speed}


def first_picture(name, make, count, **options):
    """A small run goes first, to load the kernels and build the pipelines."""
    for data in (make(100), make(count)):
        with Map(BLANK, size=SIZE) as map_:
            add = timed(lambda data=data, map_=map_: map_.add(data, **options))
            render = timed(map_.render)
            report = f"{name}: add {add:.0f}, first picture {render:.0f} (cpu {frame_cpu(map_):.0f})"
            report += "" if "bounds" in options else f"; hover {hover_times(map_)}"
    print(report)


def hover_times(map_, **options):
    places, found = random.uniform(0.2, 0.8, (300, 2)) * map_.camera.size, []
    cold, warm = (
        [timed(lambda it=it: found.append(len(map_.query_rendered_features(it, **options)))) for it in places]
        for _ in range(2)
    )
    median, slow = np.percentile(warm, (50, 99))
    return (
        f"median {median:.2f}, 99% {slow:.2f}, first in a tile {max(cold):.0f}, {np.mean(found):.1f} features"
    )


def points():
    first_picture("a million points", cloud, 1_000_000)
    first_picture("the same by a column with gaps", cloud, 1_000_000, column="speed")


def moving():
    data = cloud(10_000)
    with Map(BLANK, size=SIZE) as map_:
        id, costs, peaks = map_.add(data, "speed"), [], []
        for _ in range(400):
            data["lon"] += random.normal(0, 0.01, 10_000)
            copy = timed(lambda: map_.set_data(id, data))
            costs.append((copy, timed(map_.render), frame_cpu(map_)))
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    copy, render, cpu = np.median(costs, axis=0)
    print(
        f"10,000 moving points: set_data {copy:.2f}, picture {render:.1f} (cpu {cpu:.2f}); "
        f"peak memory {peaks[100]:.0f} MB after 100 updates, {peaks[-1]:.0f} MB after 400"
    )


def polygons():
    import geopandas

    def parcels(count):
        data = cloud(count)
        places = geopandas.points_from_xy(data.pop("lon"), data.pop("lat"), crs=4326).to_crs(3035)
        names = [f"parcel {number}" for number in range(count)]
        return geopandas.GeoDataFrame(data | {"name": names}, geometry=places.buffer(4000, 2))

    first_picture("100,000 polygons, reprojected", parcels, 100_000, column="speed")


def raster():
    first_picture("a 2000x2000 grid", lambda side: random.random((side, side)), 2000, bounds=(0, 40, 20, 55))


def hover():
    for zoom, pitch in ((14, 0), (16, 60)):
        view = {"center": (2.34, 48.879), "zoom": zoom, "pitch": pitch}
        with Map(DATA / "basemap/liberty.json", size=SIZE, **view) as map_, catch_warnings(action="ignore"):
            map_.render()
            map_.query_rendered_features([0, 0])
            print(f"Liberty's Paris at zoom {zoom}, pitch {pitch}: hover {hover_times(map_)}")


if __name__ == "__main__":
    workloads = {it.__name__: it for it in (moving, points, polygons, raster, hover)}
    for name in sys.argv[1:] or workloads:
        workloads[name]()
