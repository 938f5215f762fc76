"""What one frame shows, sorted into the passes that draw it."""

import itertools
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from xgis_py.frame.context import FrameContext, Scope

Color = tuple[float, float, float, float]
TRANSPARENT: Color = (0, 0, 0, 0)

LAYER_PASSES = ("opaque", "oit", "translucent", "points", "labels", "heatmap")
"""The passes that draw layers, in the order of the chain."""


class Ending(NamedTuple):
    """What the pass asks of a group's last scope on the main target."""

    resolve: bool
    keep_depth: bool


class Technique(Protocol):
    """Draws layers by way of a scratch target: accumulates there, then composites onto the main one."""

    def __call__(self, ctx: "FrameContext", layers: Sequence[Any], host: Any, ending: Ending) -> None: ...


class SceneLayer(Protocol):
    """A style layer that is ready to draw."""

    @property
    def id(self) -> str: ...

    @property
    def home(self) -> str:
        """The pass that draws it, when style order allows."""

    @property
    def uses_depth(self) -> bool:
        """Whether it tests against the main depth or writes to it."""

    @property
    def technique(self) -> Technique | None:
        """None draws straight to colour."""

    def draw(self, scope: "Scope") -> None: ...


class Group(NamedTuple):
    """Neighbouring layers that are drawn the same way."""

    layers: tuple[SceneLayer, ...] = ()
    technique: Technique | None = None
    uses_depth: bool = False


@dataclass(frozen=True)
class SceneView:
    """Everything that passes may know about the frame."""

    opaque: tuple[Group, ...] = ()
    oit: tuple[Group, ...] = ()
    translucent: tuple[Group, ...] = ()
    points: tuple[Group, ...] = ()
    labels: tuple[Group, ...] = ()
    heatmap: tuple[Group, ...] = ()
    clear_color: Color = TRANSPARENT
    overdraw: bool = False
    resolve_owner: str | None = None
    """The last pass that writes `color`. None without multisampling, when nobody resolves."""

    @property
    def has_oit(self) -> bool:
        return bool(self.oit)

    @property
    def has_translucent(self) -> bool:
        return bool(self.translucent)

    @property
    def has_points(self) -> bool:
        return bool(self.points)

    @property
    def has_labels(self) -> bool:
        return bool(self.labels)

    @property
    def has_heatmap(self) -> bool:
        return bool(self.heatmap)


def arrange(
    layers: Sequence[SceneLayer], clear_color: Color = TRANSPARENT, overdraw: bool = False
) -> SceneView:
    """Give each layer, listed bottom first, to a pass, so that the chain draws them in style order.

    From the top down, a layer goes to its own pass while that pass comes no later than the pass of the
    layer above. The first that breaks this, and all beneath it, are drawn in place by `opaque`.
    """
    if overdraw:
        layers = [layer for layer in layers if layer.home == "opaque"]
    passes: dict[str, list[SceneLayer]] = {label: [] for label in LAYER_PASSES}
    above = len(LAYER_PASSES)
    for home, run in itertools.groupby(reversed(layers), operator.attrgetter("home")):
        rank = LAYER_PASSES.index(home)
        above = rank if rank <= above else 0
        passes[LAYER_PASSES[above]] += run
    groups: dict[str, Any] = {label: _grouped(reversed(members)) for label, members in passes.items()}
    return SceneView(**groups, clear_color=clear_color, overdraw=overdraw)


def _grouped(layers: Iterable[SceneLayer]) -> tuple[Group, ...]:
    runs = itertools.groupby(layers, operator.attrgetter("technique", "uses_depth"))
    return tuple(Group(tuple(run), *way) for way, run in runs)
