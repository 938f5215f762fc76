"""Labels in motion. They are placed a few times a second, ride on the map in between, and fade in and out."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.kernel import kernel
from xgis_py.painters.labels.looks import Cells, Look
from xgis_py.painters.labels.plan import Plan
from xgis_py.painters.labels.tiles import LabelTile
from xgis_py.symbols.placement.bend import draped
from xgis_py.symbols.placement.lens import through_camera
from xgis_py.symbols.placement.place import VERDICT, Scene
from xgis_py.symbols.placement.quads import build_quads
from xgis_py.symbols.records import (
    ICON,
    MIXER,
    TEXT,
    ZOOMS,
    Records,
    Symbols,
    indices_of,
    join,
    join_symbols,
    starts_of,
)
from xgis_py.table.arrays import Bools, Floats, Longs, Words

_FADE_SECONDS = 0.3
_AFTER_MOVING, _AFTER_LOADING = 0.3, 0.1
"""Seconds from one placement to the next."""
_LONGEST_HOLD = 2.0
"""Seconds for which the labels of a style outlast its edit, while the new ones are laid out."""
_SAME_PLACE = 16
"""Pixels. Equal labels that are about this near, as in the tiles of two zooms, are one label."""
_PARTS = ("icon", "text")


class Supply(NamedTuple):
    """What one frame has to make labels of."""

    plan: Plan
    looks: Sequence[Look]
    paint_key: Hashable
    wanted: Sequence[TileID]
    ready: Mapping[TileID, LabelTile]


class Crowd(NamedTuple):
    """The symbols that can be seen. It needs nothing of their tiles but the cells."""

    symbols: Symbols
    verdicts: Records
    """With the opacities that they have now."""
    goals: Floats
    """(symbols, 2): the opacities that they are heading for."""
    first_cells: Words
    cells: list[Cells]
    owners: Longs
    """Which of `cells` each one's are."""

    def take(self, wanted: Bools) -> "Crowd":
        rows = wanted.nonzero()[0]
        records = self.symbols.records.take(rows)
        # Many labels share a line.
        firsts, some, line = np.unique(
            records["first_point"].astype(np.int64) << 32 | records["end_point"], True, True
        )
        firsts >>= 32
        counts = records["end_point"][some] - firsts
        shifts = (starts_of(counts)[:-1] - firsts)[line]
        for field in ("first_point", "next_point", "end_point"):
            records[field] += shifts
        symbols = Symbols(records, self.symbols.points[indices_of(firsts, counts)])
        used, owners = np.unique(self.owners[rows], return_inverse=True)
        cells = [self.cells[it] for it in used]
        return Crowd(
            symbols, self.verdicts.take(rows), self.goals[rows], self.first_cells[rows], cells, owners
        )

    def __add__(self, other: "Crowd") -> "Crowd":  # type: ignore[override]
        return Crowd(
            join_symbols([self.symbols, other.symbols]),
            join([self.verdicts, other.verdicts], VERDICT),
            np.concatenate([self.goals, other.goals]),
            np.concatenate([self.first_cells, other.first_cells]),
            self.cells + other.cells,
            np.concatenate([self.owners, other.owners + len(self.cells)]),
        )


class Fading:
    """Once the camera rests and the fades end, the crowd is just what a still picture places."""

    def __init__(self) -> None:
        self.crowd: Crowd | None = None
        self.supply: Supply | None = None
        """What the crowd was placed from."""
        self.is_settled = True
        self._camera, self._tiles = Camera((1, 1)), dict[TileID, tuple[LabelTile, Cells | None]]()
        self._sources: dict[str, object] = {}
        self._now, self._placed_at, self._edited_at = -math.inf, -math.inf, math.inf
        self._rule_numbers: list[int] = []
        self._is_swapping = False
        """Whether new data has reached only some of the tiles. It replaces the old without a fade."""

    def step(
        self, now: float, camera: Camera, supply: Supply, place: Callable[[], tuple[Symbols, Records]]
    ) -> None:
        """`place` gives the symbols of the ready tiles, and their verdicts."""
        is_fading = self._fade(max(now - self._now, 0) / _FADE_SECONDS)
        old, self._now = self.supply, now
        edited = old is not None and (old.plan, old.paint_key) != (supply.plan, supply.paint_key)
        if edited:
            self._edited_at = min(self._edited_at, now)
        else:
            self._edited_at, self.supply = math.inf, supply
        tiles = {tile: (laid, laid.cells) for tile, laid in supply.ready.items()}
        sources = {it.name: it for laid in supply.ready.values() for it in laid.sources}
        has_new_data = any(self._sources.get(name, it) is not it for name, it in sources.items())
        if edited:
            due = now if len(tiles) == len(supply.wanted) else self._edited_at + _LONGEST_HOLD
        else:
            due = now if has_new_data else self._due(camera, tiles)
        if due <= now or now < self._placed_at:
            swaps = has_new_data or self._is_swapping
            self._replace(*place(), supply, camera, keeps=not edited, fades=not (edited or swaps))
            self._is_swapping = swaps and len(tiles) < len(supply.wanted)
            self.supply, self._camera, self._tiles, self._placed_at = supply, camera, tiles, now
            self._sources = {name: it for name, it in self._sources.items() if not edited} | sources
            due, self._edited_at, is_fading = math.inf, math.inf, self._fade(0)
        self.is_settled = not is_fading and due == math.inf

    def quads(self, crowd: Crowd, plan: Plan, camera: Camera) -> tuple[Records, Records]:
        """The crowd's quads as `camera` sees them, and the rules."""
        rules = plan.rules.at(self._rule_numbers, camera.zoom, camera.bearing)
        lens = through_camera(crowd.symbols, rules, camera)
        scene = Scene(crowd.symbols.records, rules, plan.stock.supplies(), lens)
        return draped(build_quads(scene, crowd.verdicts), scene, camera), rules

    def _due(self, camera: Camera, tiles: Mapping[TileID, tuple[LabelTile, Cells | None]]) -> float:
        """When to place again. New paint cannot wait, nor can a camera that has gone round the world."""
        is_new = tiles != self._tiles
        repainted = is_new and any(self._tiles.get(tile, it) != it for tile, it in tiles.items())
        if repainted or abs(camera.world_center[0] - self._camera.world_center[0]) > 0.5:
            return -math.inf
        if is_new:
            return self._placed_at + _AFTER_LOADING
        return math.inf if camera == self._camera else self._placed_at + _AFTER_MOVING

    def _fade(self, amount: float) -> bool:
        """Whether any has further to go."""
        return self.crowd is not None and _approach(
            self.crowd.verdicts, self.crowd.goals, float(min(amount, 1))
        )

    def _replace(
        self, symbols: Symbols, verdicts: Records, supply: Supply, camera: Camera, *, keeps: bool, fades: bool
    ) -> None:
        """Those that lose their place stay to fade out. Those whose tile is loading stand in for it."""
        cells = [laid.cells for laid in supply.ready.values() if laid.cells]
        first_cells = np.concatenate([np.empty((0, 2), np.uint32), *(it.firsts for it in cells)])
        owners = np.arange(len(cells)).repeat(np.array([len(it.firsts) for it in cells], np.intp))
        goals = np.stack([verdicts[part] for part in _PARTS], 1)
        crowd = Crowd(symbols, verdicts, goals, first_cells, cells, owners).take(goals.sum(1) > 0)
        if fades:
            crowd.verdicts["icon"] = crowd.verdicts["text"] = 0
        if keeps and (old := self.crowd):
            _, found, among = np.intersect1d(
                _names(crowd, camera), names := _names(old, camera), return_indices=True
            )
            for part in _PARTS:
                crowd.verdicts[part][found] = old.verdicts[part][among]
            waits = _within(old.symbols.records, [it for it in supply.wanted if it not in supply.ready])
            old.goals[~waits] = 0
            lingers = (old.verdicts["icon"] + old.verdicts["text"] > 0) & fades
            crowd += old.take((lingers | old.goals.any(1)) & ~np.isin(names, names[among]))
        for it in crowd.cells:
            it.retain()
        for it in self.crowd.cells if self.crowd else ():
            it.release()
        self.crowd, self._rule_numbers = crowd, np.unique(crowd.symbols.records["rule"]).tolist()


@kernel
def _approach(verdicts: Records, goals: Floats, most: float) -> bool:
    """Move each opacity towards its goal by at most `most`. Returns whether any has further to go."""
    left = False
    for i in range(len(verdicts)):
        verdict = verdicts[i]
        icon, text = verdict["icon"] - goals[i, ICON], verdict["text"] - goals[i, TEXT]
        icon, text = icon - min(max(icon, -most), most), text - min(max(text, -most), most)
        verdict["icon"], verdict["text"] = goals[i, ICON] + icon, goals[i, TEXT] + text
        left |= icon != 0 or text != 0
    return left


def _names(crowd: Crowd, camera: Camera) -> Longs:
    """A hash of each label's layer, content, place, and side of its anchor: changing sides is a fade too."""
    records, shift = crowd.symbols.records, crowd.verdicts["shift"]
    places = (records[axis] % 1 * camera.world_size // _SAME_PLACE for axis in "xy")
    names: Longs = (records["rule"] // ZOOMS).astype(np.int64)
    for part in (records["block"], records["image"], *places, shift.real // 8, shift.imag // 8):
        names = names * MIXER + part.astype(np.int64)
    return names


def _within(records: Records, tiles: Sequence[TileID]) -> Bools:
    ids = np.array(tiles, np.float64).reshape(-1, 3, 1)
    columns, rows = (np.floor(records[axis] * 2 ** ids[:, 0]) for axis in "xy")
    return np.asarray(((columns == ids[:, 1]) & (rows == ids[:, 2])).any(0))
