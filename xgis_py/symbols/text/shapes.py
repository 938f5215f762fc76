"""What goes into shaping and what comes out. Lengths are in glyph pixels, 24 to the em, with y down."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

ONE_EM = 24.0
BASELINE = -17.0  # from the middle of a line to the origin of its glyphs, which is above their em box

Records = NDArray[np.void]


class TextOptions(NamedTuple):
    """A layer's `text-*` layout values. Anchor, offset and justification are applied to a finished shape."""

    font: tuple[str, ...] = ("Open Sans Regular", "Arial Unicode MS Regular")
    transform: Literal["none", "uppercase", "lowercase"] = "none"
    max_width: float = 10.0  # ems; math.inf for a label along a line
    line_height: float = 1.2  # ems
    letter_spacing: float = 0.0  # ems
    # Inline images keep their own size whatever that of the text, so these two matter only to them.
    size: float = 16.0  # text-size at the tile's zoom
    next_size: float = 16.0  # and at one zoom more, by which lines are broken


# A vertical label is laid out like any other, for its user to turn a quarter clockwise and to turn its
# upright glyphs back. At a point nearly all glyphs are upright; along a line, only those of CJK scripts.
Writing = Literal["horizontal", "vertical-point", "vertical-line"]

BLOCK = np.dtype(
    [
        ("start", "i4"),  # its glyphs are Shapes.glyphs[start:end]; with none there is no label
        ("end", "i4"),
        ("width", "f4"),
        ("height", "f4"),
        ("anchor_height", "f4"),  # what an anchor moves glyphs by; differs only with lines of small text
        ("lines", "i4"),
        ("can_be_vertical", "?"),  # it has a character that is written upright in vertical text
        ("has_upright", "?"),
        ("has_images", "?"),
    ],
    align=True,
)

GLYPH = np.dtype(
    [
        ("id", "i4"),  # a row of the GlyphTable
        ("x", "f4"),  # its origin, from the top left of the block, with lines set flush left
        ("y", "f4"),
        ("slack", "f4"),  # how much shorter than the block its line is
        ("advance", "f4"),  # scaled; a glyph turns about, and follows a line at, x + advance / 2
        ("scale", "f4"),
        ("section", "i4"),  # an index into its text's Formatted.sections, for the colour; 0 in a str
        ("line", "i4"),
        ("upright", "?"),
    ],
    align=True,
)


class Shapes(NamedTuple):
    """A batch of shaped texts, as record arrays that kernels can take as they are."""

    blocks: Records  # one BLOCK per text asked for, in order; equal texts share their glyphs
    glyphs: Records  # GLYPH records, line by line and left to right, spaces included


# The layout kernel's input: one record per character, image or shaped glyph, in logical order.
ITEM = np.dtype(
    [
        ("id", "i4"),  # NO_GLYPH if there is nothing to draw
        ("traits", "i4"),
        ("advance", "f4"),  # unscaled; an image's width in logical pixels
        ("height", "f4"),  # an image's height
        ("dx", "f4"),  # unscaled offsets from the pen
        ("dy", "f4"),
        ("scale", "f4"),
        ("align", "f4"),  # in a line taller than itself: 0 at the top, 1 at the bottom
        ("section", "i4"),
        ("level", "i4"),  # bidirectional embedding level
    ],
    align=True,
)

# And one record per text.
JOB = np.dtype(
    [
        ("start", "i8"),  # its items
        ("end", "i8"),
        ("traits", "i8"),  # of all its items together
        ("max_width", "f8"),
        ("line_height", "f8"),
        ("spacing", "f8"),
        ("image_scale", "f8"),  # glyph pixels per logical pixel
        ("breaking_image_scale", "f8"),
    ],
    align=True,
)

NO_GLYPH = 0
