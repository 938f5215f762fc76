"""What the renderer asks of a painter."""

from collections.abc import Container, Iterable, Sequence
from typing import Protocol

from xgis_py.geo.camera import Camera
from xgis_py.painters.stage import Drawable
from xgis_py.style.layer import Layer
from xgis_py.tiles.jobs import Jobs


class Painter(Protocol):
    """Draws all layers of some types, for one map, and keeps what it has made for them."""

    @property
    def types(self) -> Container[str]: ...

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        """What is still to be loaded or laid out before this view of `layers` is whole."""

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterable[Drawable]:
        """Put on the stage whatever is ready. A layer with nothing to show may be left out."""

    def end_frame(self) -> None:
        """Let go of what is stale or past the budget."""
