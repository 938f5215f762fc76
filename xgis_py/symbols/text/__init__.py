"""From strings to positioned glyphs, as MapLibre GL JS places them.

    shaper = Shaper(style, style_url, fetcher, reporter, fonts=font_files)
    blocks, glyphs = shaper.shape(texts, TextOptions(font=("Noto Sans Regular",)), find_image=images.get)

`texts` are `str` or `Formatted`. There is one BLOCK record per text, which points to GLYPH records; shapes.py
lists their fields. Lengths are in glyph pixels (multiply by text-size / ONE_EM), with y down.

Anchors. With `across` and `down` at 0, 0.5 or 1 for left or top, centre, and right or bottom, and `justify`
likewise, these are relative to the label's anchor, before text-offset:

    the block's top left   (-across * width, -down * height)
    a glyph's origin       (x + justify * slack - across * width, y - down * anchor_height)

Quads. With `m = shaper.table.metrics[id]`, and all times the glyph's `scale`, its picture has its top left at

    a glyph   origin + (m.left - SDF_BORDER, -m.top - SDF_BORDER), and is `table.bitmap(id)`;
              it has none if m.width is 0
    an image  origin + (m.left, -m.top), is m.width by m.height, and is the style's `table.image_name(id)`

Vertical text. Shape again, with `writing="vertical-point"` or `"vertical-line"`, the texts whose block has
`can_be_vertical`. MapLibre justifies the first kind left. Their `upright` glyphs are the ones to turn back.
The shift that centres images and scaled glyphs in a point label's column is already in `y`.

Inside, shaper.py turns texts into items (itemize.py for the hard ones), supply.py finds their glyphs, and
the kernels in breaking.py and layout.py place them.
"""

from xgis_py.symbols.text.glyphs import METRICS, SDF_BORDER, SDF_EDGE, SDF_RADIUS, GlyphTable
from xgis_py.symbols.text.shaper import Shaper
from xgis_py.symbols.text.shapes import BASELINE, BLOCK, GLYPH, ONE_EM, Shapes, TextOptions, Writing

__all__ = [
    "BASELINE",
    "BLOCK",
    "GLYPH",
    "METRICS",
    "ONE_EM",
    "SDF_BORDER",
    "SDF_EDGE",
    "SDF_RADIUS",
    "GlyphTable",
    "Shaper",
    "Shapes",
    "TextOptions",
    "Writing",
]
