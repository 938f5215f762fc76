"""What a live view costs its UI thread. No display is needed: it draws into a texture, paced at 60 Hz.

    python benchmarks/view.py [flight] [million] [moving] [--data FOLDER] [--size 1920x1080]

flight   Liberty over Paris, flying through zooms 13 to 17 on tiles that are not loaded yet
million  a million points from numpy: the time until they show, then panning
moving   10,000 points whose positions are replaced for every frame

A frame's time is the wall time of the UI thread, from its input to its submit. As with a swap chain, two
frames may be on the GPU at once; waiting for that is not in a frame's time, but lowers the frame rate.
Kernels and pipelines are compiled first, on a map that is then closed.
"""

import argparse
import itertools
import math
import os
import time
import warnings
from collections import deque
from pathlib import Path

import numpy as np

from xgis_py import XgisWarning
from xgis_py.gpu.readback import Readback
from xgis_py.gpu.target import RenderTarget
from xgis_py.tiles import background
from xgis_py.view import View

PERIOD = 1 / 60
STOPS = [
    {"center": (2.315, 48.876), "zoom": 16, "pitch": 0, "bearing": 0},
    {"center": (2.37, 48.882), "zoom": 15.2, "pitch": 45, "bearing": 30},
    {"center": (2.335, 48.872), "zoom": 17, "pitch": 55, "bearing": -40},
    {"center": (2.35, 48.88), "zoom": 14.2, "pitch": 0, "bearing": 0},
]
PAPER = {"id": "paper", "type": "background", "paint": {"background-color": "#fff"}}


class Screen:
    def __init__(self, style, size, **options):
        self.view = View(style, size=size, **options)
        self.map, self.is_idle, self._gpu = self.view.map, False, self.view._renderer.gpu
        self._target, self._pixel = RenderTarget(self._gpu, size), RenderTarget(self._gpu, (1, 1))
        self._readback, self._in_flight = Readback(self._gpu), deque()
        self.map.on("idle", lambda _: setattr(self, "is_idle", True))
        self.map.on("error", lambda event: print("error:", event.error))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.view.close()

    def run(self, goes_on, before=lambda: None):
        """A row for each frame drawn: its start, its wall and CPU seconds, and whether tiles were loading."""
        rows, due = [], time.perf_counter()
        while goes_on():
            due = max(due + PERIOD, time.perf_counter())
            time.sleep(max(due - time.perf_counter(), 0))
            start, cpu = time.perf_counter(), time.thread_time()
            before()
            if self.view.needs_frame:
                self.is_idle = False
                self.view.draw(self._target.texture)
                spent = time.perf_counter() - start, time.thread_time() - cpu
                rows.append((start, *spent, self.view._background.is_loading))
                self._wait_for_gpu(2)
        return np.array(rows).reshape(-1, 4)

    def settle(self):
        rows = self.run(lambda: self.view.needs_frame or not self.is_idle)
        self._wait_for_gpu(0)
        return rows

    def _wait_for_gpu(self, most):
        self._in_flight.append(self._readback.rows(self._pixel.texture))
        while len(self._in_flight) > most:
            with self._in_flight.popleft():
                pass


def report(name, rows, rate=True):
    if len(rows) < 2:
        print(f"{name}: {len(rows)} frames")
        return
    median, tail, most = np.percentile(rows[:, 1] * 1e3, [50, 99, 100])
    pace = f", {1 / np.diff(rows[:, 0]).mean():.1f} a second" if rate else ""
    print(
        f"{name}: median {median:.2f} ms, 99th percentile {tail:.2f}, most {most:.1f} "
        f"(CPU median {np.median(rows[:, 2]) * 1e3:.2f}); {len(rows)} frames{pace}"
    )


def during(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() < end


def resident_mb():
    status = Path("/proc/self/statm")
    return (
        int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if status.exists() else math.nan
    )


def flight(options):
    def open_paris():
        return Screen(options.data / "basemap/liberty.json", options.size, center=(2.34, 48.878), zoom=14)

    def fly(screen):
        legs = []
        for stop in STOPS:
            screen.map.fly_to(**stop, duration=options.seconds / 2)
            legs.append(screen.run(lambda: screen.map.is_moving))
        return np.concatenate(legs)

    with open_paris() as screen:
        for stop in STOPS:
            screen.map.jump_to(**stop)
            screen.settle()
    start = time.perf_counter()
    with open_paris() as screen:
        screen.settle()
        print(
            f"flight: {screen.map.samples} samples; settled {time.perf_counter() - start:.2f} s after opening"
        )
        rows = fly(screen)
        report("flight, loading", rows)
        report("  its frames beside layout", rows[rows[:, 3] > 0], rate=False)
        print(
            "  the last frame's parts:", {k: round(ms, 2) for k, ms in screen.map.last_frame.timings.items()}
        )
        screen.settle()
        report("flight, again", fly(screen))
        screen.settle()
        cpu, frames = time.process_time(), len(screen.run(during(1)))
        print(f"settled: {frames} frames and {(time.process_time() - cpu) * 1e3:.0f} ms of CPU in a second")


def open_points(options, places):
    dots = {
        "id": "dots",
        "type": "circle",
        "source": "dots",
        "paint": {"circle-radius": 2, "circle-color": "#c03"},
    }
    screen = Screen({"version": 8, "sources": {}, "layers": [PAPER]}, options.size, center=(0, 0), zoom=6)
    screen.settle()
    start = time.perf_counter()
    screen.map.add_source("dots", {"type": "geojson", "data": places})
    screen.map.add_layer(dots)
    screen.settle()
    return screen, time.perf_counter() - start


def scatter(count):
    return np.random.default_rng(1).normal(0, (4, 2.5), (count, 2))


def million(options):
    open_points(options, scatter(1000))[0].view.close()
    screen, seconds = open_points(options, scatter(1_000_000))
    print(f"million: shown after {seconds:.2f} s")
    with screen:
        turns = (step / 40 for step in itertools.count())

        def pan():
            turn = next(turns)
            screen.map.jump_to(center=(5 * math.sin(turn), 2 - 2 * math.cos(turn)))

        report("million, panning", screen.run(during(options.seconds), pan))


def moving(options):
    places, headings = scatter(10_000), np.random.default_rng(2).normal(0, 0.005, (10_000, 2))
    with open_points(options, places)[0] as screen:
        drawn, sheets = [], screen.view._renderer._studio.meshes._sheets

        def move():
            source = id(list(sheets.kept())[-1].reach.source.spec)
            drawn.extend([source] * (drawn[-1:] != [source]))
            places[:] += headings
            screen.map.set_data("dots", places)

        screen.run(during(options.seconds), move)
        before, drawn[:] = resident_mb(), []
        report("moving", screen.run(during(2 * options.seconds), move))
        rate = len(drawn) / (2 * options.seconds)
        print(
            f"moving: {rate:.1f} versions shown a second; memory {before:.0f} MB, then {resident_mb():.0f} MB"
        )


def main():
    workloads = {it.__name__: it for it in (flight, million, moving)}
    data = os.environ.get("XGIS_TEST_DATA", Path(__file__).resolve().parents[2] / "shared/data")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(workloads))
    parser.add_argument("--data", type=Path, default=data)
    parser.add_argument("--size", type=lambda it: tuple(map(int, it.split("x"))), default=(1920, 1080))
    parser.add_argument("--seconds", type=float, default=5, help="scales the length of each part")
    parser.add_argument("--threads", type=int, default=background.LAYOUT_THREADS, help="for layout")
    options = parser.parse_args()
    background.LAYOUT_THREADS = options.threads
    warnings.simplefilter("ignore", XgisWarning)
    with View({"version": 8, "sources": {}, "layers": []}) as view:
        print(f"{view.device.adapter.summary}, {os.cpu_count()} cores, {options.size[0]}x{options.size[1]}")
    for name in options.workloads:
        workloads[name](options)


if __name__ == "__main__":
    main()
