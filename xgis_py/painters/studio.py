"""All of a map's painters, and which of a frame's layers each one has."""

from collections.abc import Hashable

from xgis_py.geo.camera import Camera
from xgis_py.gpu.device import Gpu
from xgis_py.painters.background import BackgroundPainter
from xgis_py.painters.labels.painter import LabelPainter
from xgis_py.painters.meshes import MeshPainter
from xgis_py.painters.painter import Painter
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.raster import RasterPainter
from xgis_py.painters.relief.painter import ReliefPainter
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Drawable, Stage
from xgis_py.painters.surroundings import Surroundings
from xgis_py.painters.techniques.surfaces import in_style_order
from xgis_py.style.layer import Layer
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job


class Studio:
    """A frame calls `assign`, `request` until it has what it will wait for, `paint`, and `end_frame`."""

    def __init__(self, gpu: Gpu, content: Content) -> None:
        self.stage = stage = Stage(gpu)
        pictures, squares = Pictures(stage.atlas, content.images), Squares(stage)
        self.meshes = MeshPainter(stage, content, pictures)
        self.labels = LabelPainter(stage, content, pictures)
        self.sources: set[str] = set()
        """The names of those that the frame's layers read."""
        painters: tuple[Painter, ...] = (
            BackgroundPainter(stage, squares, pictures),
            self.meshes,
            RasterPainter(stage, content, squares, pictures),
            ReliefPainter(stage, content, squares, pictures),
            self.labels,
        )
        self._content, self._surroundings = content, Surroundings(stage, squares)
        self._layers: tuple[Layer, ...] = ()
        self._work: dict[Painter, tuple[Layer, ...]] = dict.fromkeys(painters, ())

    def assign(self, layers: tuple[Layer, ...]) -> None:
        if layers != self._layers:
            self._work = {it: tuple(own for own in layers if own.type in it.types) for it in self._work}
            self._layers, self.sources = layers, {layer.source for layer in layers if layer.source}

    def request(self, camera: Camera) -> dict[Hashable, Job]:
        return {key: job for it, own in self._work.items() for key, job in it.request(own, camera).items()}

    def paint(self, camera: Camera) -> list[Drawable]:
        """Fill the stage and send it to the GPU. Returns what to draw, bottom first."""
        drawn = {it.id: it for painter, own in self._work.items() for it in painter.paint(own, camera)}
        ordered = in_style_order(self._layers, drawn, camera.zoom)
        ordered = self._surroundings.around(ordered, self._content.style, camera)
        ordered += self.labels.overlay(camera)
        self._content.images.report_missing()
        self.stage.upload(camera)
        return ordered

    def end_frame(self) -> None:
        for painter in self._work:
            painter.end_frame()
