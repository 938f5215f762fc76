"""`app.py TOOLKIT SCALE`: maps in a real window. It prints the value of each line of its input."""

import json
import os
import queue
import sys
import threading

import numpy as np

from xgis_py.api.events import EVENTS

OPTIONS = {"center": (10, 45), "zoom": 3, "size": (300, 200)}
views, events, questions = [], [], queue.Queue()


def open_glfw(count):
    from rendercanvas.glfw import RenderCanvas, loop

    from xgis_py.view import CanvasView

    def again():
        answer()
        loop.call_later(0.01, again)

    views.append(CanvasView(RenderCanvas(size=OPTIONS["size"], title="under test"), **OPTIONS))
    watch(lambda map_, type, handler: map_.on(type, handler))
    loop.call_soon(again)
    loop.run()


def open_qt(count):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

    from xgis_py.qt import MapWidget

    app, window, widgets = QApplication([]), QWidget(windowTitle="under test"), {}
    layout = QHBoxLayout(window, spacing=0)
    layout.setContentsMargins(0, 0, 0, 0)
    for _ in range(count):
        layout.addWidget(widget := MapWidget(**OPTIONS))
        views.append(widget.view)
        widgets[widget.map] = widget
    signals = dict(zip(EVENTS, ("clicked", "hovered", "dragged", "moved", "idle", "failed"), strict=True))
    watch(lambda map_, type, handler: getattr(widgets[map_], signals[type]).connect(handler))
    window.resize(window.sizeHint())
    window.show()
    QTimer(window, interval=10, timeout=answer).start()
    app.exec()


def open_tk(count):
    import tkinter

    from xgis_py.tk import MapWidget

    def again():
        answer()
        root.after(10, again)

    root = tkinter.Tk()
    root.title("under test")
    root.tk.call("tk", "scaling", float(sys.argv[2]) * 96 / 72)
    for _ in range(count):
        (widget := MapWidget(root, **OPTIONS)).pack(side="left", fill="both", expand=True)
        views.append(widget.view)
    watch(lambda map_, type, handler: map_.on(type, handler))
    root.after(10, again)
    root.mainloop()


def watch(connect):
    for index, view in enumerate(views):
        view.map.scale_bar = "metric"
        view.map.add_marker((5, 47))
        for type in EVENTS:
            connect(view.map, type, lambda event, index=index: events.append((index, event)))


def answer():
    while not questions.empty():
        print(json.dumps(eval(questions.get()), default=np.ndarray.tolist), flush=True)


def last(type, index):
    return next((it for own, it in reversed(events) if (own, it.type) == (index, type)), None)


def is_idle(index):
    idle, view = last("idle", index), views[index]
    return bool(idle) and idle.camera == view.map.camera and not view.needs_frame


def listen():
    for line in sys.stdin:
        questions.put(line)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=listen, daemon=True).start()
    globals()[f"open_{sys.argv[1]}"](2)
