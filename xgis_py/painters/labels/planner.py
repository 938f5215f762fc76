"""Keeps the plan, the looks and the tiles of symbol layers in step with the style."""

from collections.abc import Hashable, Sequence

from xgis_py.gpu.arena import Arena
from xgis_py.live import is_live
from xgis_py.painters.labels.looks import Look, Painting
from xgis_py.painters.labels.plan import Plan, plan_key
from xgis_py.painters.labels.tiles import LabelTiles
from xgis_py.painters.pictures import Pictures
from xgis_py.style.layer import Layer
from xgis_py.symbols.stock import Stock
from xgis_py.symbols.text import Shaper
from xgis_py.tiles.content import Content

_STOCK_BYTES = 48 << 20
_FONT_BYTES = 64 << 20


class Planner:
    def __init__(self, content: Content, pictures: Pictures, cells: Arena) -> None:
        self.layers: Sequence[Layer] = ()
        """The visible symbol layers, whatever their zoom range."""
        self.looks: list[Look] = []
        """Two for each layer: its icons', and then its text's."""
        self.painting = Painting({}, (), {})
        self.tiles: LabelTiles | None = None
        self._content, self._pictures, self._cells = content, pictures, cells
        self._style_layers: Sequence[Layer] | None = None
        self._shaper: tuple[Hashable, Shaper] | None = None
        self._plan_key: tuple[Hashable, ...] = ()
        self._allowance: int | None = None
        self._font_allowance: int | None = None

    def follow_style(self) -> LabelTiles:
        """Make afresh what the style's edits have voided."""
        content, key = self._content, self._plan_key
        if self._style_layers is not content.style.layers or not self._shaper:
            self._style_layers = content.style.layers
            self._read_layers([it for it in self._style_layers if it.type == "symbol" and it.visible])
            fonts = {name: content.style.root(name, {}) for name in ("glyphs", "font-faces")}
            if not self._shaper or self._shaper[0] != (repr(fonts), content.base):
                shaper = Shaper(
                    fonts, content.base, content.fetcher, content.reporter, content.typography.fonts
                )
                self._shaper = (repr(fonts), content.base), shaper
            key = (None, self._shaper[1], *map(plan_key, self.layers))
        if not self.tiles or key is not self._plan_key or key[0] != content.images.version:
            key = (content.images.version, *key[1:])
            if not self.tiles or key != self._plan_key:
                self._replan(self._shaper[1], keeps_stock=key[:2] == self._plan_key[:2])
            self._plan_key = key
        self._follow_states()
        assert self.tiles
        return self.tiles

    def _replan(self, shaper: Shaper, keeps_stock: bool) -> None:
        if self.tiles:
            self.tiles.release()
        if self.tiles and keeps_stock:
            stock = self.tiles.plan.stock
        else:
            stock, self._allowance = Stock(shaper, self._content.images.require), None
        self.tiles = LabelTiles(Plan(self.layers, self._content, stock), self._content, self._cells)

    def _read_layers(self, layers: Sequence[Layer]) -> None:
        known = {layer: self.looks[2 * n : 2 * n + 2] for n, layer in enumerate(self.layers)}
        self.layers, self.looks = layers, []
        for layer in layers:
            self.looks += known.get(layer) or [Look(layer, part, self._pictures) for part in ("icon", "text")]
        varying = {batch: look for batch, look in enumerate(self.looks) if look.paint.varying}
        key = tuple((batch, look.paint.cells_key()) for batch, look in varying.items())
        if key != self.painting.key or varying != self.painting.looks:
            self.painting = Painting(varying, key, {})

    def _follow_states(self) -> None:
        old = self.painting
        names = (look.layer.source for look in old.looks.values() if look.paint.uses_state)
        states = {name: self._content.states.snapshot(name) for name in names if name}
        if any(snapshot is not old.states.get(name) for name, snapshot in states.items()):
            self.painting = Painting(old.looks, old.key, states)

    def changing_looks(self, layers: Sequence[Layer]) -> list[Look]:
        """A layer whose paint is in transition comes as another object than the style's."""
        changing = {it.id: it for it in set(layers).difference(self.layers)}
        if not changing:
            return self.looks
        return [
            Look(changing[it.layer.id], ("icon", "text")[batch % 2], self._pictures)
            if it.layer.id in changing
            else it
            for batch, it in enumerate(self.looks)
        ]

    def end_frame(self) -> None:
        """The stock and the fonts only grow, so past their allowance they are made afresh."""
        if not self.tiles:
            return
        self.tiles.end_frame()
        stock = self.tiles.plan.stock
        # What a single frame needs is not waste, however much it is.
        self._allowance = self._allowance or max(_STOCK_BYTES, 2 * stock.nbytes)
        self._font_allowance = self._font_allowance or max(_FONT_BYTES, 2 * stock.shaper.nbytes)
        if stock.shaper.nbytes > self._font_allowance:
            self._shaper = self._font_allowance = None
        is_spent = self._shaper is None or stock.nbytes > self._allowance
        if is_spent or (not is_live() and stock.shaper.forget_failures()):
            self.tiles.release()
            self.tiles = None
