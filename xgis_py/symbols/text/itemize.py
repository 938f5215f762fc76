"""Layout items for a text that needs more than a glyph per character: sections, bidi or HarfBuzz."""

import itertools
import struct
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from xgis_py.symbols.text.arabic import join_letters
from xgis_py.symbols.text.bidi import embedding_levels, mirror
from xgis_py.symbols.text.glyphs import Metrics
from xgis_py.symbols.text.shapes import NO_GLYPH
from xgis_py.symbols.text.supply import GlyphSupply, Stack
from xgis_py.symbols.text.traits import (
    CLINGS,
    COMPLEX,
    CURSIVE,
    IMAGE,
    NEEDS_SHAPING,
    RIGHT_TO_LEFT,
    SIDEWAYS,
    script_of,
    traits_of,
)
from xgis_py.symbols.text.vertical import verticalize

if TYPE_CHECKING:
    from xgis_py.symbols.text.font_file import FontFile

IMAGE_CHARACTER = "\ue000"  # stands for an image in the text; it runs left to right
_JOINERS = "\u200c\u200d"
_LINKERS = tuple(virama + end for virama in "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d" for end in ("", "\u200d"))
"""The viramas that make one syllable of the consonants on either side, as in Unicode's grapheme clusters."""
_ITEM = struct.Struct("=iiffffffii")  # shapes.ITEM


class InlineImage(NamedTuple):
    name: str
    width: float  # logical pixels
    height: float


class Span(NamedTuple):
    """A section, with the layer's values filled in."""

    text: str
    stack: Stack
    scale: float = 1.0
    align: float = 1.0
    image: InlineImage | None = None


class _Run(NamedTuple):
    """What the characters that are shaped together have in common."""

    section: int
    level: int
    font: "FontFile | None"
    script: str


def itemize(supply: GlyphSupply, spans: tuple[Span, ...], vertical: bool) -> tuple[bytes, int]:
    """The text's ITEM records, and all their traits together."""
    text = "".join(span.text for span in spans)
    text = verticalize(text) if vertical else text
    traits = [traits_of(character) for character in text]
    all_traits = 0
    for some in traits:
        all_traits |= some
    levels = embedding_levels(text) if all_traits & RIGHT_TO_LEFT else [0] * len(text)
    joined = join_letters(text) if all_traits & CURSIVE else text

    items = []
    end = 0
    for run, group in itertools.groupby(_runs(supply, spans, text, levels)):
        start, end = end, end + len(list(group))
        span = spans[run.section]
        shared = (span.scale, span.align, run.section, run.level)
        if image := span.image:
            glyph = supply.table.add(
                image, Metrics(1, -3, image.width, image.height, image.width), image.name
            )
            items.append(_ITEM.pack(glyph, IMAGE, image.width, image.height, 0, 0, *shared))
        elif run.font and any(some & NEEDS_SHAPING for some in traits[start:end]):
            for glyph, some, advance, dx, dy in _shape(supply, span.stack, run, text, range(start, end)):
                items.append(_ITEM.pack(glyph, some, advance, 0, dx, dy, *shared))
        else:
            for i in range(start, end):
                glyph = _unshaped_glyph(
                    supply, span.stack, mirror(joined[i]) if run.level % 2 else joined[i], text[i]
                )
                advance = supply.table.metrics["advance"].item(glyph)
                items.append(_ITEM.pack(glyph, traits[i], advance, 0, 0, 0, *shared))
    return b"".join(items), all_traits


def _runs(supply: GlyphSupply, spans: tuple[Span, ...], text: str, levels: list[int]) -> Iterator[_Run]:
    """The run of each character. Marks and joiners stay with their base, and signs with the script before."""
    i = 0
    for section, span in enumerate(spans):
        font: FontFile | None = None
        script = ""
        for character in text[i : i + len(span.text)]:
            kind = unicodedata.category(character)[0]
            attached = font and (character in _JOINERS or (kind == "M" and font.glyph_number(ord(character))))
            if not attached and not span.image:
                font = supply.choose(span.stack, ord(character))[1]
                script = script_of(character) if font and kind == "L" else script
            yield _Run(section, levels[i], font, script)
            i += 1


def _unshaped_glyph(supply: GlyphSupply, stack: Stack, form: str, character: str) -> int:
    """The glyph of a joined or mirrored `form`, or of the plain `character` if the font has none."""
    glyph = supply.choose(stack, ord(form))[0]
    return supply.choose(stack, ord(character))[0] if glyph == NO_GLYPH and form not in _JOINERS else glyph


def _shape(
    supply: GlyphSupply, stack: Stack, run: _Run, text: str, places: range
) -> list[tuple[int, int, float, float, float]]:
    """Id, traits, advance and offsets of a run's glyphs, in logical order."""
    font, backwards = run.font, run.level % 2 == 1
    assert font is not None
    shaped: list[tuple[int, int, float, float, float]] = []
    glyphs = font.shape(text, places.start, places.stop, backwards)
    for first, group in itertools.groupby(glyphs, lambda glyph: glyph.cluster):
        cluster = list(group)
        traits = traits_of(text[first])
        # HarfBuzz gives the half form in a conjunct a cluster of its own.
        if shaped and traits & COMPLEX and text.endswith(_LINKERS, 0, first):
            shaped[-1] = shaped[-1][0], shaped[-1][1] | CLINGS, *shaped[-1][2:]
        # A cluster is never broken, spaced out, or stood upright piece by piece.
        whole = SIDEWAYS if len(cluster) > 1 or traits & COMPLEX else 0
        for n, glyph in enumerate(cluster):
            own = traits if n == (0 if backwards else len(cluster) - 1) else 0
            clings = CLINGS if n < len(cluster) - 1 else 0
            shaped.append((supply.file_glyph(stack, font, glyph.number), own | whole | clings, *glyph[2:]))
    return shaped[::-1] if backwards else shaped
