"""Layout items for a text that needs more than a glyph per character: sections, bidi or HarfBuzz."""

import functools
import itertools
import operator
import struct
import unicodedata
from collections.abc import Callable, Iterable, Iterator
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
# The two halves of a shapes.ITEM: what is a glyph's own, and what all in its run share.
_OWN, _SHARED = struct.Struct("=iiffff"), struct.Struct("=ffii")
_CONTEXT = 5  # characters each side of a run that HarfBuzz looks at
_REMEMBERED = 4096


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
    """What the characters that are shaped together have in common, besides their section and level."""

    font: "FontFile | None"
    script: str


_NO_RUN = _Run(None, "")


class _Lettering:
    """A font stack's answers, remembered so that `map` can go through a text without running Python."""

    def __init__(self, supply: GlyphSupply, stack: Stack) -> None:
        remember = functools.lru_cache(_REMEMBERED)
        file_glyph = remember(functools.partial(supply.file_glyph, stack))
        self.next_run = remember(functools.partial(_next_run, supply, stack))
        self.unshaped = remember(functools.partial(_unshaped, supply, stack))
        self.shaped = remember(functools.partial(_shaped, file_glyph))


class Itemizer:
    """It remembers glyphs, so make a new one when the supply forgets them."""

    def __init__(self, supply: GlyphSupply) -> None:
        self._table = supply.table
        self._lettering = functools.cache(functools.partial(_Lettering, supply))

    def itemize(self, spans: tuple[Span, ...], vertical: bool) -> tuple[bytes, int]:
        """The text's ITEM records, and all their traits together."""
        text = "".join([span.text for span in spans])
        text = verticalize(text) if vertical else text
        traits = _all_traits(text)
        levels = embedding_levels(text) if traits & RIGHT_TO_LEFT else [0] * len(text)
        joined = ""  # made on demand, since a font file does its own joining

        items = []
        end = 0
        for section, (own, stack, scale, align, image) in enumerate(spans):
            if not own:
                continue
            lettering, first, end = self._lettering(stack), end, end + len(own)
            divided = traits & NEEDS_SHAPING and not image
            runs = _runs(lettering, text, levels, first, end) if divided else [(first, end, None)]
            for start, stop, font in runs:
                forms = piece = text[start:stop]
                needs, backwards = _all_traits(piece) if divided else 0, levels[start] % 2 == 1
                glyphs: Iterable[bytes]
                if image:
                    glyphs = [self._image(image)]
                elif font and needs & NEEDS_SHAPING:
                    glyphs = lettering.shaped(font, *_in_context(text, start, stop), backwards)
                else:
                    if needs & CURSIVE:
                        joined = joined or join_letters(text)
                        forms = joined[start:stop]
                    glyphs = map(lettering.unshaped, map(mirror, forms) if backwards else forms, piece)
                items.append(_SHARED.pack(scale, align, section, levels[start]).join([*glyphs, b""]))
        return b"".join(items), traits

    def _image(self, image: InlineImage) -> bytes:
        glyph = self._table.add(image, Metrics(1, -3, image.width, image.height, image.width), image.name)
        return _OWN.pack(glyph, IMAGE, image.width, image.height, 0, 0)


def _all_traits(text: str) -> int:
    return functools.reduce(operator.or_, map(traits_of, text), 0)


def _runs(
    lettering: _Lettering, text: str, levels: list[int], start: int, end: int
) -> "Iterator[tuple[int, int, FontFile | None]]":
    """The start, end and font file of each run in a section."""
    runs = itertools.accumulate(text[start:end], lettering.next_run, initial=_NO_RUN)
    next(runs)
    for (run, _), group in itertools.groupby(zip(runs, levels[start:end], strict=True)):
        first, start = start, start + len(list(group))
        yield first, start, run.font


def _next_run(supply: GlyphSupply, stack: Stack, before: _Run, character: str) -> _Run:
    """Marks and joiners stay with their base, and signs with the script before."""
    kind, font = unicodedata.category(character)[0], before.font
    if font and (character in _JOINERS or (kind == "M" and font.glyph_number(ord(character)))):
        return before
    font = supply.choose(stack, ord(character))[1]
    return _Run(font, script_of(character) if font and kind == "L" else before.script)


def _unshaped(supply: GlyphSupply, stack: Stack, form: str, character: str) -> bytes:
    """The glyph of a joined or mirrored `form`, or of the plain `character` if the font has none."""
    glyph = supply.choose(stack, ord(form))[0]
    if glyph == NO_GLYPH and form not in _JOINERS:
        glyph = supply.choose(stack, ord(character))[0]
    return _OWN.pack(glyph, traits_of(character), supply.table.metrics["advance"].item(glyph), 0, 0, 0)


def _in_context(text: str, start: int, end: int) -> tuple[str, int, int]:
    """A run amid what may join it, and its place there. A space ends that, so equal words are shaped once."""
    before = text[max(start - _CONTEXT, 0) : start].rpartition(" ")[2]
    after = text[end : end + _CONTEXT].partition(" ")[0]
    return before + text[start:end] + after, len(before), len(before) + end - start


def _shaped(
    file_glyph: Callable[["FontFile", int], int],
    font: "FontFile",
    text: str,
    start: int,
    end: int,
    backwards: bool,
) -> list[bytes]:
    """A run's glyphs, in logical order."""
    glyphs = font.shape(text, start, end, backwards)
    clusters = [-1, *[glyph[1] for glyph in glyphs], -1]
    shaped = []
    for (number, first, advance, dx, dy), left, right in zip(glyphs, clusters, clusters[2:], strict=False):
        traits = traits_of(text[first])
        own = traits if first != (left if backwards else right) else 0
        # A cluster is never broken, spaced out, or stood upright piece by piece.
        if traits & COMPLEX or first in (left, right):
            own |= SIDEWAYS
        # HarfBuzz gives the half form in a conjunct a cluster of its own.
        if first == right or (
            right > 0 and traits_of(text[right]) & COMPLEX and text.endswith(_LINKERS, 0, right)
        ):
            own |= CLINGS
        shaped.append(_OWN.pack(file_glyph(font, number), own, advance, 0, dx, dy))
    return shaped[::-1] if backwards else shaped
