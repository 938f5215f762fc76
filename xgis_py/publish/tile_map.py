"""A map with what pyramids and the server need beyond its public face."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from xgis_py.api.tiling import Outcome
from xgis_py.geo.blocks import Block
from xgis_py.map import Map
from xgis_py.sources.open import Source
from xgis_py.tiles.content import StyleLike


class TileMap(Map):
    """It opens its sources at once, so that a missing one is a single error and not one for each tile."""

    def __init__(self, style: StyleLike, zooms: Sequence[float] | None = None, **options: Any) -> None:
        """Given the `zooms` that will be drawn, it opens only the sources that show at those."""
        # Carrying on past an error would give a tile with something missing.
        super().__init__(style, on_error="raise", **options)
        content = self._content
        self.reporter, self.fetcher = content.reporter, content.fetcher
        self.name = content.style.root("name")
        shown = (
            layer
            for layer in content.style.layers
            if (layer.visible if zooms is None else any(map(layer.shown_at, zooms)))
        )
        try:
            self.opened: dict[str, Source] = {
                it.source: source for it in shown if it.source and (source := content.source(it.source))
            }
        except BaseException:
            self.close()
            raise

    def draw_blocks(self, blocks: Iterable[Block], size: int, format: str) -> Generator[Outcome, None, None]:
        """Unlike `render_tiles`, it carries on past a tile that fails."""
        return self._outcomes(blocks, size, format)

    def credits(self) -> str:
        """For TileJSON, which keeps the sources' HTML."""
        return " | ".join(dict.fromkeys(it.attribution for it in self.opened.values() if it.attribution))
