"""Crowds `xgis serve` on 127.0.0.1, and checks that it stays right, answers everyone and does not grow.

    python benchmarks/serve.py STYLE --center LON,LAT --zoom 16

Half the clients hang up early. The cache is kept small, so that the server draws throughout. Every picture
that comes back is compared with `render_tile`'s. The exit status is 1 if a check fails.
"""

import argparse
import asyncio
import io
import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import psutil
from PIL import Image

from xgis_py import Map
from xgis_py.geo.mercator import to_world

HANG_SECONDS = 30
GROWTH = 1.1
"""How much more memory the last third of the run may peak at than the middle third."""


@dataclass
class Tally:
    outcomes: Counter = field(default_factory=Counter)
    waits: list = field(default_factory=list)
    pictures: set = field(default_factory=set)
    memory: list = field(default_factory=list)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("style")
    parser.add_argument("--center", default="2.34,48.879")
    parser.add_argument(
        "--zoom", type=int, default=16, help="of 256-pixel tiles; the next two are asked for too"
    )
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    tiles = tiles_round([float(it) for it in options.center.split(",")], options.zoom)

    command = [sys.executable, "-m", "xgis_py", "serve", f"a={options.style}", "--port", "0", "--cache", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
            tally = asyncio.run(crowd(port, psutil.Process(server.pid), tiles, options))
            server.send_signal(signal.SIGINT)
            status = server.wait(HANG_SECONDS)
        finally:
            server.kill()

    wrong = count_wrong(options.style, tally.pictures)
    thirds = [part.max() / 2**20 for part in np.array_split(tally.memory, 3)]
    print(f"outcomes: {dict(tally.outcomes)}, {tally.outcomes[200] / options.seconds:.0f} tiles a second")
    print("wait: median {:.2f} s, longest {:.2f} s".format(*np.percentile(tally.waits, [50, 100])))
    print(f"pictures: {len(tally.pictures)} different ones of {len(tiles)} tiles, {wrong} wrong")
    print("peak MiB in each third of the run: {:.0f}, {:.0f}, {:.0f}".format(*thirds))
    print(f"exit status after Ctrl-C: {status}")
    unexpected = tally.outcomes.keys() - {200, "hung up"}
    return int(bool(wrong or unexpected or status or thirds[2] > GROWTH * thirds[1]))


def tiles_round(center, zoom):
    """Eight by eight tiles at each of three zooms."""
    corners = {z: (to_world(center) * 2**z).astype(int) - 4 for z in range(zoom, zoom + 3)}
    return [(z, int(x) + i, int(y) + j) for z, (x, y) in corners.items() for i in range(8) for j in range(8)]


async def crowd(port, process, tiles, options):
    tally, end = Tally(), time.monotonic() + options.seconds

    async def client(number):
        chance = random.Random(number)
        while (started := time.monotonic()) < end:
            tile, patience = chance.choice(tiles), chance.uniform(0, 0.2) if number % 2 else HANG_SECONDS
            try:
                status, body = await asyncio.wait_for(fetch(port, tile), patience)
            except TimeoutError:
                tally.outcomes["hung up" if number % 2 else "no answer"] += 1
                continue
            tally.outcomes[status] += 1
            tally.waits.append(time.monotonic() - started)
            if status == 200:
                tally.pictures.add((tile, body))

    async def watch_memory():
        while time.monotonic() < end:
            tally.memory.append(process.memory_info().rss)
            await asyncio.sleep(0.25)

    await asyncio.gather(watch_memory(), *map(client, range(options.clients)))
    return tally


async def fetch(port, tile):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(
            b"GET /styles/a/%d/%d/%d.png HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n" % tile
        )
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        return int(head.split()[1]), body
    finally:
        writer.close()


def count_wrong(style, pictures):
    """Those with more than 0.1% of their pixels off by more than 2 levels."""

    def pixels(data):
        return np.array(Image.open(io.BytesIO(data)).convert("RGBA"), int)

    with Map(style) as map_:
        right = {tile: map_.render_tile(*tile, 256) for tile in sorted({tile for tile, _ in pictures})}
    shares = [(np.abs(pixels(data) - pixels(right[tile])).max(axis=2) > 2).mean() for tile, data in pictures]
    return sum(share > 0.001 for share in shares)


if __name__ == "__main__":
    sys.exit(main())
