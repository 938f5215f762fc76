"""The map's side of a view. None of it is for users: `xgis_py.view.View` is."""

from xgis_py.api.base import Watcher, guarded
from xgis_py.api.output import Output
from xgis_py.api.viewing import Viewing
from xgis_py.errors import XgisError
from xgis_py.frame.loop import Then
from xgis_py.geo import framing
from xgis_py.gpu.device import Gpu
from xgis_py.renderer import Renderer
from xgis_py.tiles.background import Background


class Showing(Output, Viewing):
    @guarded
    def _attach(self, view: Watcher, background: Background, gpu: Gpu | None) -> Renderer:
        if self._view:
            raise XgisError("this Map is already in a view: open a Map for each")
        if gpu and self._open_renderer and self._open_renderer.gpu.device is not gpu.device:
            raise XgisError("this Map has already drawn on another device: give the view a new one")
        if gpu and not self._open_renderer:
            self._open_renderer = Renderer(gpu, self._content)
        if not self._samples_are_users and not self._renderer.gpu.is_software:
            self._samples = 4
        self._renderer.background, self._view = background, view
        return self._renderer

    def _detach(self) -> None:
        with self._lock:
            self._view = self._renderer.background = None

    def _fit_screen(self, pixels: tuple[int, int], ratio: float) -> None:
        if (pixels, ratio) != (self._camera.pixels, self._camera.pixel_ratio):
            size = max(pixels[0] / ratio, 1), max(pixels[1] / ratio, 1)
            self._camera = framing.moved(self._camera, size=size, pixel_ratio=ratio)
            self._content.set_pixel_ratio(ratio)
            self._follow_style_camera()

    @guarded
    def _draw_now(self, then: Then) -> None:
        """The picture at the clock's time, in the midst of any transitions and fades."""
        now = self.clock() if self.clock else None
        self._renderer.draw(self._camera, self._samples, self._debug, now=now, then=then)

    def _revision(self) -> tuple[object, ...]:
        """The picture stays the same for as long as each of these stays the same object."""
        content, style = self._content, self._content.style
        look = style.layers, style.sources, style.light, style.sky, style.projection
        passes = self._renderer.loop.chain.order
        return self._camera, *look, passes, content.images.version, content.states.version
