"""The map view as a Qt widget. It needs the extra `qt`."""

import contextlib
import functools
import sys
from typing import Any

try:
    from PySide6.QtCore import QMetaMethod, QSize, Signal
    from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget
except ModuleNotFoundError as error:
    raise ImportError('xgis_py.qt needs PySide6: pip install "xgis-py[qt]"') from error
import wgpu
from rendercanvas.pyside6 import QRenderWidget, loop

from xgis_py.api.events import Handler
from xgis_py.gpu.device import GPU_ERRORS
from xgis_py.map import Map
from xgis_py.tiles.content import StyleLike
from xgis_py.view.canvas import CanvasView

# rendercanvas's timer thread outlives the application, and complains. Only Windows needs its precision.
loop._use_call_later_via_thread = sys.platform == "win32"

_EVENTS = {
    "clicked": "click",
    "hovered": "hover",
    "dragged": "drag",
    "moved": "move",
    "idle": "idle",
    "failed": "error",
}


class MapWidget(QWidget):
    """Shows `map`: a Map, or a style to open one with `options`. Each signal carries an Event.

    The view ends when the widget is destroyed or the application quits.
    """

    clicked = Signal(object)
    hovered = Signal(object)
    dragged = Signal(object)
    moved = Signal(object)
    idle = Signal(object)
    failed = Signal(object)

    def __init__(self, map: Map | StyleLike = None, parent: QWidget | None = None, **options: Any) -> None:
        super().__init__(parent)
        canvas = QRenderWidget(self, size=options.get("size", (800, 600)), title=None)
        try:
            self.view = CanvasView(canvas, map, **options)
        except BaseException:
            canvas.close()
            self.deleteLater()
            raise
        self.map, self._size_hint = self.view.map, canvas.size()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(canvas)
        self.setFocusProxy(canvas)
        self.setMinimumSize(16, 16)
        self._hooks: dict[str, Handler] = {}
        canvas.add_event_handler(functools.partial(_unhook, self.map, self._hooks), "close")
        canvas.add_event_handler(functools.partial(_await_last_frame, self.view.device), "close")
        self.destroyed.connect(lambda: canvas.close())
        if app := QApplication.instance():
            app.aboutToQuit.connect(canvas.close)

    def sizeHint(self) -> QSize:
        return QSize(self._size_hint)

    def connectNotify(self, signal: QMetaMethod) -> None:
        """Only connected signals listen to the map, so that an error that nobody hears is a warning."""
        name = bytes(signal.name().data()).decode()
        if name in _EVENTS and _EVENTS[name] not in self._hooks:
            self._hooks[_EVENTS[name]] = handler = getattr(self, name).emit
            self.map.on(_EVENTS[name], handler)


def _unhook(map: Map, hooks: dict[str, Handler], _: object) -> None:
    for type, handler in hooks.items():
        map.off(type, handler)


def _await_last_frame(device: wgpu.GPUDevice, _: object) -> None:
    """rendercanvas stops its loop with the last canvas. A read-back that ended after that would start the
    loop again on wgpu's thread, where Qt has no timers, and every later widget would freeze.
    """
    with contextlib.suppress(
        RuntimeError, AttributeError, *GPU_ERRORS
    ):  # a lost device has no frame to wait for
        device.queue.on_submitted_work_done_sync()
