"""A map that people can move. `View` does all the work, and each toolkit's adapter only connects it."""

from xgis_py.api.events import Event
from xgis_py.view.canvas import CanvasView
from xgis_py.view.view import View

__all__ = ["CanvasView", "Event", "View"]
