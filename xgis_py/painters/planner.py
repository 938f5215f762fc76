"""Sorting a view's mesh layers into plans, one for each set of tiles that they draw from."""

import math
from collections.abc import Hashable, Sequence

from xgis_py.geo.camera import Camera
from xgis_py.painters.kinds import KINDS
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import Plan
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.sheets import Reach
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.tiles.content import Content

_Group = tuple[str, int, bool, tuple[MeshLayer, ...], bool]
"""A source's name, a margin, whether they rise, the layers, and whether any reads feature state."""


class Planner:
    """A plan stays the same object for as long as it holds, since tiles keep their draws by plan.

    Most frames change nothing here, so each step is redone only when what it depends on has changed.
    """

    def __init__(self, content: Content, pictures: Pictures) -> None:
        self._content, self._pictures = content, pictures
        self.prepared: dict[tuple[Layer, type[MeshLayer], int], MeshLayer] = {}
        self._plans: dict[Reach, Plan] = {}
        self._asked: Hashable = None
        self._members: list[MeshLayer] = []
        self._fickle: list[MeshLayer] = []
        self._hidden: list[MeshLayer] | None = None
        self._groups: list[_Group] = []
        self._all_in: Hashable = None
        """The style's layers when none of `prepared` was outdated, and how many those were."""

    def plans(self, layers: Sequence[Layer], camera: Camera) -> dict[Reach, Plan]:
        whole, fineness = math.floor(camera.zoom), camera.surface.fineness if camera.surface else 0
        if self._asked != (asked := (*layers, whole, fineness, camera.perspective, camera.seamless)):
            self._members = [self._prepare(layer, camera, fineness) for layer in layers if layer.source]
            self._fickle = [layer for layer in self._members if layer.may_hide(whole)]
            self._asked, self._hidden = asked, None
        if self._hidden != (hidden := [layer for layer in self._fickle if layer.hidden(camera.zoom)]):
            self._groups = _grouped([layer for layer in self._members if layer not in hidden], whole)
            self._hidden = hidden
        plans = {}
        for name, margin, rises, members, stateful in self._groups:
            if isinstance(source := self._content.source(name), FeatureSource):
                states = self._content.states.snapshot(name) if stateful else None
                old, version = self._plans.get(reach := Reach(source, margin, rises)), self._pictures.version
                holds = old and (old.layers, old.pictures) == (members, version) and old.states is states
                plans[reach] = old if old and holds else Plan(members, states, version)
        self._plans = plans
        return plans

    def outdated(self) -> set[Layer]:
        """The prepared layers that the style no longer has."""
        if self._all_in == (now := (self._content.style.layers, len(self.prepared))):
            return set()
        gone = {key[0] for key in self.prepared}.difference(self._content.style.layers)
        self._all_in = None if gone else now
        return gone

    def _prepare(self, layer: Layer, camera: Camera, fineness: int) -> MeshLayer:
        kind = KINDS[layer.type].seen_by(camera)
        if (key := (layer, kind, fineness)) not in self.prepared:
            self.prepared[key] = kind(layer, self._pictures, fineness)
        return self.prepared[key]


def _grouped(layers: Sequence[MeshLayer], zoom: int) -> list[_Group]:
    groups: dict[tuple[str, int, bool], list[MeshLayer]] = {}
    for it in layers:
        groups.setdefault((it.layer.source or "", it.spill(zoom), it.rises), []).append(it)
    return [(*key, tuple(some), any(it.paint.uses_state for it in some)) for key, some in groups.items()]
