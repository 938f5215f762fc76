"""The map view as a Tk widget. Tk cannot show a GPU's texture, so each frame is read back."""

import tkinter as tk
from typing import Any

from PIL import Image

from xgis_py.gpu.target import RenderTarget
from xgis_py.map import Map
from xgis_py.tiles.content import StyleLike
from xgis_py.view.view import View

_TICK_MS = 16
_DOTS_AN_INCH = {"aqua": 72}
"""What a screen of pixel ratio 1 reports. Elsewhere it is 96."""
_BUTTONS = {1: 1, 2: 3, 3: 2}
_MODIFIERS = {0x1: "Shift", 0x4: "Control"}
_WHEEL_BUTTONS = {4: -100, 5: 100}
"""On X11, Tk 8 reports the wheel as buttons."""


class MapWidget(tk.Canvas):
    """Shows `map`: a Map, or a style to open one with `options`. Listen to it with `widget.map.on`.

    `size` is in logical pixels, and `pixel_ratio` is by default the screen's.
    """

    def __init__(
        self,
        master: tk.Misc | None = None,
        map: Map | StyleLike = None,
        *,
        size: tuple[float, float] = (800, 600),
        pixel_ratio: float | None = None,
        **options: Any,
    ) -> None:
        super().__init__(master, background="black", highlightthickness=0, borderwidth=0, takefocus=True)
        system = self.tk.call("tk", "windowingsystem")
        self._ratio = pixel_ratio or max(
            round(self.winfo_fpixels("1i") / _DOTS_AN_INCH.get(system, 96), 2), 1
        )
        old_aqua = system == "aqua" and tk.TkVersion < 8.7  # its buttons and wheel count otherwise
        self._buttons = {1: 1, 2: 2, 3: 3} if old_aqua else _BUTTONS
        self._wheel_step = -20 if old_aqua else -100 / 120
        self.configure(width=round(size[0] * self._ratio), height=round(size[1] * self._ratio))
        if not isinstance(map, Map):
            options |= {"size": size, "pixel_ratio": self._ratio}
        self.view = View(map, **options)
        self.map = self.view.map
        self._target: RenderTarget | None = None
        self._photo = tk.PhotoImage(master=self)
        self.create_image(0, 0, image=self._photo, anchor="nw")
        self.bind("<Configure>", lambda _: self.view.redraw())
        self.bind("<Destroy>", self._close)
        self.bind("<ButtonPress>", self._press)
        self.bind("<ButtonRelease>", lambda event: self._button("pointer_up", event))
        self.bind("<Motion>", lambda event: self._send("pointer_move", event))
        self.bind("<Leave>", lambda event: self._send("pointer_leave", event))
        self.bind("<MouseWheel>", lambda event: self._send("wheel", event, dy=event.delta * self._wheel_step))
        self.bind(
            "<KeyPress>",
            lambda event: self._send("key_down", event, key=event.char or f"Arrow{event.keysym}"),
        )
        self._timer = self.after(_TICK_MS, self._tick)

    def _tick(self) -> None:
        """Other threads must not call into Tk, so it polls for their news."""
        self._timer = self.after(_TICK_MS, self._tick)
        if self.view.needs_frame and self.winfo_viewable():
            self._draw(self.winfo_width(), self.winfo_height())

    def _draw(self, width: int, height: int) -> None:
        renderer = self.view._renderer
        if self._target is None or self._target.size != (width, height):
            self._target = RenderTarget(renderer.gpu, (width, height))
        self.view.draw(self._target.texture, self._ratio)
        if self.view._closed:  # by a handler
            return
        with renderer.readback.rows(self._target.texture) as rows:
            rgb = Image.frombytes("RGB", (width, height), rows, "raw", "RGBX", rows.shape[1]).tobytes()
        self._photo.configure(data=b"P6 %d %d 255\n%b" % (width, height, rgb), width=width, height=height)
        self.update_idletasks()  # or a run of slow frames would never be shown

    def _press(self, event: "tk.Event[Any]") -> None:
        if event.num in _WHEEL_BUTTONS:
            self._send("wheel", event, dy=_WHEEL_BUTTONS[event.num])
        else:
            self.focus_set()
            self._button("pointer_down", event)

    def _button(self, type: str, event: "tk.Event[Any]") -> None:
        if event.num in self._buttons:
            self._send(type, event, button=self._buttons[event.num])

    def _send(self, type: str, event: "tk.Event[Any]", **details: Any) -> None:
        modifiers = tuple(name for mask, name in _MODIFIERS.items() if int(event.state) & mask)
        place = {"x": event.x / self._ratio, "y": event.y / self._ratio, "time_stamp": event.time / 1000}
        self.view.handle({"event_type": type, "modifiers": modifiers, **place, **details})

    def _close(self, _: object) -> None:
        self.after_cancel(self._timer)
        self.view.close()
