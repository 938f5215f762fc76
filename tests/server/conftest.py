import contextlib
import http.client
import io
import json
import threading
import time
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from tests.makers import Server, picture
from xgis_py.publish.server.app import TileServer
from xgis_py.publish.server.run import Uvicorn, listen
from xgis_py.publish.server.settings import Settings


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def pixels(self):
        assert self.status == 200, self.body
        return np.array(Image.open(io.BytesIO(self.body)).convert("RGBA"), int)

    @property
    def json(self):
        return json.loads(self.body)


class Running:
    """A server on a free loopback port. `batches` has the orders of each drawing since it started."""

    def __init__(self, app, port, uvicorn):
        self.app, self.port, self.uvicorn, self.batches = app, port, uvicorn, []

    def send(self, path, body=None, headers=None, method=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers or {})
        return connection

    def answer(self, connection):
        with contextlib.closing(connection):
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, *args, **kwargs):
        return self.answer(self.send(*args, **kwargs))

    def until_waiting(self, count):
        deadline = time.monotonic() + 30
        while self.app.desk.waiting != count:
            assert time.monotonic() < deadline, f"{self.app.desk.waiting} requests are waiting, not {count}"
            time.sleep(0.002)

    def watch(self, easel):
        draw = easel.draw
        easel.draw = lambda orders: self.batches.append(orders) or draw(orders)


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:

        def start(styles, **settings):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            app = stack.enter_context(contextlib.closing(TileServer(styles, Settings(**settings))))
            running = Running(app, listener.getsockname()[1], Uvicorn(app))
            for id in styles:
                running.watch(app.desk.easel(id))
            thread = threading.Thread(target=running.uvicorn.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running.uvicorn, "should_exit", True)
            return running

        yield start


@pytest.fixture
def upstream(private_http):
    """A raster tile provider on loopback, whose `style` has a token. Tile 2/3/3 waits for its `gate`."""
    with Server() as server:
        green, server.gate, server.reached = picture((0, 200, 0, 255)), threading.Event(), threading.Event()
        server.routes |= {
            f"/{z}/{x}/{y}.png": green for z in range(4) for x in range(2**z) for y in range(2**z)
        }
        server.routes["/2/3/3.png"] = lambda _: (server.reached.set(), server.gate.wait(30), green)[-1]
        source = {"type": "raster", "tiles": [server.url + "/{z}/{x}/{y}.png?token=SECRET"], "tileSize": 256}
        layers = [{"id": "r", "type": "raster", "source": "s"}]
        server.style = {"version": 8, "sources": {"s": source}, "layers": layers}
        yield server
        server.gate.set()


@pytest.fixture
def dots():
    """A style in which no two tiles down to zoom 4 look alike."""
    random = np.random.default_rng(1)
    points = {"type": "MultiPoint", "coordinates": random.uniform((-180, -85), (180, 85), (4000, 2)).tolist()}
    line = {"type": "LineString", "coordinates": points["coordinates"][:60]}
    data = {"type": "GeometryCollection", "geometries": [points, line]}
    return {
        "version": 8,
        "sources": {"s": {"type": "geojson", "data": data, "attribution": "<b>Dots</b>"}},
        "layers": [
            {"id": "paper", "type": "background", "paint": {"background-color": "#eee"}},
            {"id": "line", "type": "line", "source": "s", "paint": {"line-color": "#555", "line-width": 2}},
            {"id": "dots", "type": "circle", "source": "s", "paint": {"circle-color": "#888"}},
        ],
    }
