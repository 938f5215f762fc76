"""The view on a rendercanvas canvas: glfw, Qt, wx, a notebook, or any other."""

from typing import Any

from xgis_py.map import Map
from xgis_py.tiles.content import StyleLike
from xgis_py.view.view import View

_INPUT = ("pointer_down", "pointer_move", "pointer_up", "pointer_leave", "wheel", "key_down")


class CanvasView(View):
    """Shows `map` on `canvas`, until either is closed. The other arguments are View's."""

    def __init__(
        self, canvas: Any, map: Map | StyleLike = None, *, max_fps: float = 60, **options: Any
    ) -> None:
        if not isinstance(map, Map):
            size = [max(side, 1) for side in canvas.get_logical_size()]
            options = {"size": size, "pixel_ratio": canvas.get_pixel_ratio()} | options
        super().__init__(map, request_frame=canvas.request_draw, **options)
        self.canvas, self._context = canvas, canvas.get_wgpu_context()
        # On an sRGB surface the furniture would blend otherwise than in a saved picture.
        format = self._context.get_preferred_format(self.device.adapter).removesuffix("-srgb")
        self._context.configure(device=self.device, format=format)
        canvas.add_event_handler(self.handle, *_INPUT)
        canvas.add_event_handler(lambda _: self.close(), "close")
        canvas.set_update_mode("ondemand", max_fps=max_fps)
        canvas.request_draw(self._draw_on_canvas)

    def _draw_on_canvas(self) -> None:
        if not self._closed:
            self.draw(self._context.get_current_texture(), self.canvas.get_pixel_ratio())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A notebook shows the canvas, if that is one of its widgets."""
        show = getattr(self.canvas, "_repr_mimebundle_", None)
        return show(**options) if show else None
