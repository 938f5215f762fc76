"""Which laid-out tiles each layer is drawn from. A view makes do with what it has, so nothing blinks."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.stand_ins import Patch, patches
from xgis_py.geo.tile import TileID
from xgis_py.live import is_live
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import LaidTile, Plan
from xgis_py.sources.source import FeatureSource
from xgis_py.tiles.content import serves


class Reach(NamedTuple):
    """Layers with the same one draw from the same tiles."""

    source: FeatureSource
    margin: float
    rises: bool

    def cover(self, camera: Camera) -> tuple[TileID, ...]:
        return cover(camera, self.margin, tall=self.rises)

    def tiles(self, camera: Camera) -> list[TileID]:
        return [tile for tile in self.cover(camera) if serves(self.source, tile)]


class Sheet(NamedTuple):
    """The tiles that one frame has for a plan."""

    reach: Reach
    plan: Plan
    wanted: list[TileID]
    patches: list[tuple[Patch, LaidTile]]

    def gaps(self, layer: MeshLayer) -> set[TileID]:
        """The wanted tiles in which there is nothing to draw `layer` from."""
        shown = {patch.wanted for patch, laid in self.patches if layer in laid.survey(self.plan).ready}
        return set(self.wanted) - shown


class _Version(NamedTuple):
    """A layer as it was between two edits, on its source's data as that was."""

    layer: MeshLayer
    reach: Reach
    plan: Plan


class Sheets:
    """After an edit or new data, a layer is drawn as it was until drawing it anew would open no gap."""

    def __init__(self, find: Callable[[tuple[FeatureSource, TileID]], LaidTile | None]) -> None:
        self._find = find
        self._versions: dict[str, tuple[_Version, _Version]] = {}  # by layer id: the latest, and the drawn
        self._planned: set[Plan] = set()
        self._drawn: dict[Plan, tuple[_Version, set[MeshLayer]]] = {}
        self._holders: dict[str, set[TileID]] = {}  # by source name

    def kept(self) -> Iterable[_Version]:
        """What the next frame may draw, even if the style no longer has it."""
        return (version for pair in self._versions.values() for version in pair)

    def choose(self, plans: Mapping[Reach, Plan], camera: Camera) -> list[tuple[Sheet, set[MeshLayer]]]:
        """The frame's sheets, each with the layers to draw from it."""
        sheets: dict[Plan, Sheet] = {}

        def sheet(version: _Version) -> Sheet:
            if version.plan not in sheets:
                sheets[version.plan] = self._sheet(version.reach, version.plan, camera)
            return sheets[version.plan]

        if not self._drawn.keys() == set(plans.values()) == self._planned:
            self._follow(plans, sheet)
        chosen = [(sheet(some), layers) for some, layers in self._drawn.values()]
        self._holders = {}
        for it in sheets.values():
            self._holders.setdefault(it.reach.source.name, set()).update(p.holder for p, _ in it.patches)
        return chosen

    def _follow(self, plans: Mapping[Reach, Plan], sheet: Callable[[_Version], Sheet]) -> None:
        def can_follow(old: _Version, new: _Version) -> bool:
            return sheet(new).gaps(new.layer) <= sheet(old).gaps(old.layer)

        earlier = self._versions if is_live() else {}
        self._versions, self._drawn, self._planned = {}, {}, set(plans.values())
        for reach, plan in plans.items():
            for layer in plan.layers:
                drawn = latest = _Version(layer, reach, plan)
                previous, old = earlier.get(layer.layer.id, (latest, latest))
                if old.layer is not layer or old.reach.source is not reach.source:
                    drawn = next(it for it in (latest, previous, old) if can_follow(old, it))
                self._versions[layer.layer.id] = latest, drawn
                self._drawn.setdefault(drawn.plan, (drawn, set()))[1].add(drawn.layer)

    def _sheet(self, reach: Reach, plan: Plan, camera: Camera) -> Sheet:
        found: dict[TileID, LaidTile] = {}

        def is_ready(tile: TileID) -> bool:
            if (laid := self._find((reach.source, tile.wrapped()))) and laid.survey(plan).ready:
                found[tile] = laid
            return tile in found

        wanted = reach.tiles(camera)
        chosen = patches(wanted, is_ready, self._holders.get(reach.source.name, ()))
        return Sheet(reach, plan, wanted, [(patch, found[patch.holder]) for patch in chosen])
