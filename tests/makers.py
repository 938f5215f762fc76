"""Small writers of vector tiles, archives and images, and a loopback server, for any test."""

import contextlib
import gzip
import io
import json
import sqlite3
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image
from pmtiles.tile import Compression, Entry, TileType, serialize_directory, serialize_header, zxy_to_tileid

from xgis_py.table.geometry import LINE, POINT, POLYGON, Geometry


def point(*positions, id=None, **properties):
    return POINT, [positions], id, properties


def line(*parts, id=None, **properties):
    return LINE, parts, id, properties


def polygon(*rings, id=None, **properties):
    """Rings are left open. Outer ones run clockwise, with y down."""
    return POLYGON, rings, id, properties


def box(west, north, east, south):
    """An outer ring. Reversed, it is a hole."""
    return [(west, north), (east, north), (east, south), (west, south)]


def mvt(layers, extent=4096):
    """A vector tile from {layer name: [point(...), line(...), polygon(...)]}."""
    return b"".join(field(3, _layer(name, features, extent)) for name, features in layers.items())


def varint(number):
    number, out = number % 2**64, bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes([*out, number])


def field(number, value):
    """A protocol buffer field that holds an integer or bytes."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def _zigzag(number):
    return 2 * number if number >= 0 else -2 * number - 1


def _value(value):
    if isinstance(value, str):
        return field(1, value.encode())
    if isinstance(value, np.float32):
        return b"\x15" + struct.pack("<f", value)
    if isinstance(value, float):
        return b"\x19" + struct.pack("<d", value)
    if isinstance(value, bool):
        return field(7, value)
    return field(5, value) if value >= 0 else field(6, _zigzag(value))


def _commands(kind, parts):
    words, pen = [], (0, 0)
    for part in parts:
        steps = []
        for x, y in part:
            steps += [_zigzag(x - pen[0]), _zigzag(y - pen[1])]
            pen = x, y
        if kind == POINT:
            words += [len(part) << 3 | 1, *steps]
        else:
            words += [9, *steps[:2], (len(part) - 1) << 3 | 2, *steps[2:], *[15] * (kind == POLYGON)]
    return b"".join(map(varint, words))


def _layer(name, features, extent):
    keys, values, body = {}, {}, b""
    for kind, parts, id, properties in features:
        tags = b"".join(
            varint(keys.setdefault(key, len(keys))) + varint(values.setdefault(_value(value), len(values)))
            for key, value in properties.items()
        )
        identity = b"" if id is None else field(1, id)
        body += field(2, identity + field(2, tags) + field(3, kind) + field(4, _commands(kind, parts)))
    tables = [field(3, key.encode()) for key in keys] + [field(4, value) for value in values]
    return field(15, 2) + field(1, name.encode()) + body + b"".join(tables) + field(5, extent)


def geometry(*features):
    """A Geometry from point(...), line(...) and polygon(...), with coordinates as they are given."""
    parts = [[*part, *part[: kind == POLYGON]] for kind, shapes, _, _ in features for part in shapes]
    return Geometry(
        np.array([feature[0] for feature in features], np.uint8),
        np.cumsum([0, *(len(feature[1]) for feature in features)], dtype=np.int32),
        np.cumsum([0, *map(len, parts)], dtype=np.int32),
        np.array([position for part in parts for position in part], float).reshape(-1, 2),
        np.zeros((len(parts), 2)),
    )


def shapes(geometry):
    """A Geometry as nested lists: feature, part, (x, y)."""
    parts = [[*map(tuple, part.tolist())] for part in np.split(geometry.xy, geometry.points[1:-1])]
    return [parts[start:end] for start, end in zip(geometry.parts, geometry.parts[1:], strict=False)]


def area(ring):
    """Positive if clockwise, with y down."""
    x, y = np.array(ring, float).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def picture(rgba, size=(4, 4), format="PNG", **options):
    """An encoded image, from an array or from one colour and a size."""
    image = Image.new("RGBA", size, rgba) if isinstance(rgba, tuple) else Image.fromarray(rgba)
    file = io.BytesIO()
    (image.convert("RGB") if format == "JPEG" else image).save(file, format, **options)
    return file.getvalue()


def write_mbtiles(path, tiles, **metadata):
    """`tiles` is {(z, x, y): bytes} in XYZ numbering."""
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute("create table metadata (name, value)")
        database.execute("create table tiles (zoom_level, tile_column, tile_row, tile_data)")
        database.executemany("insert into metadata values (?, ?)", [(k, str(v)) for k, v in metadata.items()])
        rows = [(z, x, 2**z - 1 - y, data) for (z, x, y), data in tiles.items()]
        database.executemany("insert into tiles values (?, ?, ?, ?)", rows)
    return path


def write_pmtiles(path, tiles, kind="MVT", compression="GZIP", leaf_size=None, **metadata):
    """`tiles` is {(z, x, y): bytes}. Equal tiles are stored once, in runs where they are neighbours."""
    import brotli
    import zstandard

    pack = {"NONE": bytes, "GZIP": gzip.compress, "BROTLI": brotli.compress, "ZSTD": zstandard.compress}[
        compression
    ]

    def directory(entries):
        return pack(gzip.decompress(serialize_directory(entries)))

    entries, places, data, leaves = [], {}, b"", b""
    for number, tile in sorted((zxy_to_tileid(*address), tile) for address, tile in tiles.items()):
        if tile not in places:
            packed = pack(tile)
            places[tile], data = (len(data), len(packed)), data + packed
        last = entries[-1] if entries else None
        if last and last.offset == places[tile][0] and last.tile_id + last.run_length == number:
            last.run_length += 1
        else:
            entries.append(Entry(number, *places[tile], 1))
    if leaf_size:
        groups, entries = [entries[i : i + leaf_size] for i in range(0, len(entries), leaf_size)], []
        for group in groups:
            leaf = directory(group)
            entries.append(Entry(group[0].tile_id, len(leaves), len(leaf), 0))
            leaves += leaf
    zooms = [z for z, _, _ in tiles]
    header = {"min_zoom": min(zooms), "max_zoom": max(zooms), "clustered": True, "tile_type": TileType[kind]}
    header |= dict.fromkeys(("internal_compression", "tile_compression"), Compression[compression])
    header |= dict.fromkeys(("center_zoom", "center_lon_e7", "center_lat_e7"), 0)
    header |= {"min_lon_e7": -18 * 10**8, "min_lat_e7": -85 * 10**7}
    header |= {"max_lon_e7": 18 * 10**8, "max_lat_e7": 85 * 10**7}
    sections = {"root": directory(entries), "metadata": pack(json.dumps(metadata).encode())}
    sections |= {"leaf_directory": leaves, "tile_data": data}
    offset = 127
    for name, section in sections.items():
        header |= {f"{name}_offset": offset, f"{name}_length": len(section)}
        offset += len(section)
    path.write_bytes(serialize_header(header) + b"".join(sections.values()))
    return path


class Server(ThreadingHTTPServer):
    """A loopback server, for a `with` block. `requests` lists what it was sent.

    `routes` maps a path to bytes, to (status, headers, body), to a list of those to give in turn, or to
    a function of the request that returns one. None hangs up. Ranges and If-None-Match are honoured.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.routes, self.requests = f"http://127.0.0.1:{self.server_port}", {}, []
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients may hang up early."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        answer = self.server.routes.get(self.path.partition("?")[0], (404, {}, b"not found"))
        answer = answer.pop(0) if isinstance(answer, list) else answer(self) if callable(answer) else answer
        if answer is None:
            return
        status, headers, body = (200, {}, answer) if isinstance(answer, bytes) else answer
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        elif status == 200 and self.headers["Range"] and headers.get("Accept-Ranges") != "none":
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            headers = headers | {"Content-Range": f"bytes {first}-{min(last, len(body) - 1)}/{len(body)}"}
            status, body = 206 if first < len(body) else 416, body[first : last + 1]
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
