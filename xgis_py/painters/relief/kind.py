"""What tells one type of relief layer from the other."""

from abc import ABC, abstractmethod
from typing import Any

from numpy.typing import NDArray

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.gpu.arena import Span
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.stage import Stage
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Floats


class ReliefKind(ABC):
    def __init__(self, stage: Stage, pictures: Pictures) -> None:
        self._stage, self._pictures = stage, pictures
        self._borrowed: list[Span] = []
        """Cells of the stage that hold values for this frame only."""

    @abstractmethod
    def is_visible(self, layer: Layer, zoom: float) -> bool: ...

    @abstractmethod
    def texels(self, heights: Floats, tile: TileID) -> NDArray[Any]:
        """The texture for bordered `heights`, with a border of one texel. Any thread may call it."""

    @abstractmethod
    def look(self, layer: Layer, camera: Camera) -> tuple[PipelineSpec, Floats]:
        """The layer's pipeline and its block of paint values."""

    def end_frame(self) -> None:
        while self._borrowed:
            self._stage.cells.release(self._borrowed.pop())
