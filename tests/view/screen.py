"""A view with no window, on a clock that the test moves."""

import threading
import time

import numpy as np

from xgis_py.api.events import EVENTS
from xgis_py.gpu.target import RenderTarget
from xgis_py.view import View


class Screen:
    def __init__(self, style, size=(128, 128), ratio=1, **options):
        self.time, self.events, self._ratio, self._woken = 0.0, [], ratio, threading.Event()
        options = {"center": (0, 0), "zoom": 2, "attribution": False, "samples": 1} | options
        self.view = View(style, size=size, request_frame=self._woken.set, **options)
        self.map, self.close, self._renderer = self.view.map, self.view.close, self.view._renderer
        self.map.clock = lambda: self.time
        self._target = RenderTarget(self._renderer.gpu, (round(size[0] * ratio), round(size[1] * ratio)))
        for type in EVENTS:
            self.map.on(type, self.events.append)

    def frame(self, seconds=1 / 60):
        self.time += seconds
        self._woken.clear()
        self.view.draw(self._target.texture, self._ratio)
        with self._renderer.readback.rows(self._target.texture) as rows:
            return rows.reshape(len(rows), -1, 4)[:, : self._target.size[0]].copy()

    def frames(self, until=None, seconds=1 / 30):
        """Every picture until an event of the type `until`, by default "idle". Only those asked for."""
        first, deadline = len(self.events), time.monotonic() + 120
        while not any(it.type == (until or "idle") for it in self.events[first:]):
            assert self.view.needs_frame or self._woken.wait(deadline - time.monotonic())
            assert time.monotonic() < deadline
            yield self.frame(seconds)

    def settle(self):
        return [*self.frames()][-1]

    def of_type(self, type):
        return [it for it in self.events if it.type == type]

    def send(self, type, x=0, y=0, **details):
        self.view.handle({"event_type": type, "x": x, "y": y, "time_stamp": self.time, **details})

    def click(self, x, y, **details):
        for type in ("pointer_down", "pointer_up"):
            self.send(type, x, y, button=1, **details)

    def drag(self, start, end, button=1, rest=1.0):
        """It takes a tenth of a second, and the button is let go `rest` seconds later."""
        self.send("pointer_down", *start, button=button)
        for point in np.linspace(start, end, 6)[1:]:
            self.time += 0.02
            self.send("pointer_move", *point)
        self.time += rest
        self.send("pointer_up", *end, button=button)


def difference(first, second):
    return int(np.abs(first.astype(int) - second).max())
