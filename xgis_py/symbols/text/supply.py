"""Decides which font draws each character of each font stack, and remembers it."""

import functools
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from xgis_py.errors import Reporter
from xgis_py.symbols.text.glyphs import GlyphTable
from xgis_py.symbols.text.pbf import GlyphRange
from xgis_py.symbols.text.shapes import NO_GLYPH
from xgis_py.symbols.text.style_fonts import StyleFonts
from xgis_py.symbols.text.traits import COMPLEX, CONTROL, HANGUL, IDEOGRAPH, TRAITS, script_of
from xgis_py.table.arrays import Ints

if TYPE_CHECKING:
    from xgis_py.symbols.text.font_file import FontFile
    from xgis_py.symbols.text.font_library import FontLibrary

Stack = tuple[str, ...]

_CHOICE_BYTES = 600
"""About what Python takes to remember one glyph, here and in the table."""


class GlyphSupply:
    """Safe among threads. An answer depends on the stack and the character alone.

    The order of search is in docs/fonts.md.
    """

    def __init__(self, style: StyleFonts, paths: Sequence[Path], reporter: Reporter) -> None:
        self.table = GlyphTable()
        self._style = style
        self._paths = paths
        self._reporter = reporter
        self._lock = threading.RLock()
        self._choices: dict[tuple[Stack, int], tuple[int, FontFile | None]] = {}
        self._ascents: dict[Stack, float] = {}
        self._tables: dict[Stack, Ints] = {}
        if paths:
            _ = self._library  # a wrong path is reported at once

    @property
    def nbytes(self) -> int:
        return self._style.nbytes + len(self._choices) * _CHOICE_BYTES

    def glyph_ids(self, stack: Stack, codes: Ints) -> Ints:
        """A glyph for each code point, unshaped."""
        if stack not in self._tables:
            # It holds id + 1, so that the pages of code points never asked for are never touched.
            self._tables.setdefault(stack, np.zeros(len(TRAITS), np.int32))
        table = self._tables[stack]
        found = table.take(codes)
        if not found.all():
            new = sorted(set(codes[found == 0].tolist()))
            with self._lock, self._style.fetching_ahead(stack, new):
                for code in new:
                    table[code] = self.choose(stack, code)[0] + 1
            found = table.take(codes)
        return found - 1

    def choose(self, stack: Stack, code: int) -> "tuple[int, FontFile | None]":
        """A code point's glyph, and the font file that it comes from, if any."""
        choice = self._choices.get((stack, code))
        if choice is None:
            with self._lock:
                choice = self._choices[stack, code] = self._search(stack or ("",), code)
        return choice

    def has_file_for(self, code: int) -> bool:
        """Whether any font file has a code point, whatever the stack."""
        with self._lock:
            if any(self._style.face(name, code) for name in self._style.face_names):
                return True
            return bool(self._library.own_font(code, ("",)) or self._library.spare_font(code, ("",)))

    def file_glyph(self, stack: Stack, font: "FontFile", number: int) -> int:
        """A font file's glyph, set on the baseline of the stack's ranges."""
        ascent = self._ascents.get(stack)
        if ascent is None:
            with self._lock:
                ascent = self._ascents[stack] = self._style.ascent(stack)
        key = (font, number, ascent)
        if known := self.table.find(key):
            return known
        return self.table.add(key, font.metrics(number, ascent), lambda: font.bitmap(number))

    def forget_failures(self) -> bool:
        with self._lock:
            failed = self._style.forget_failures()
            if failed:
                self._choices, self._ascents = {}, {}
                for table in self._tables.values():
                    table[np.flatnonzero(table)] = 0
            return failed

    @functools.cached_property
    def _library(self) -> "FontLibrary":
        from xgis_py.symbols.text.font_library import FontLibrary  # brings HarfBuzz

        return FontLibrary(self._paths)

    def _search(self, stack: Stack, code: int) -> "tuple[int, FontFile | None]":
        if TRAITS[code] & CONTROL:
            return NO_GLYPH, None
        source = self._source(stack, code)
        if isinstance(source, GlyphRange):
            paint = functools.partial(source.bitmap, code)
            return self.table.add((source, code), source.metrics(code), paint), None
        if source is not None:
            return self.file_glyph(stack, source, source.glyph_number(code)), source
        if chr(code).isalpha():
            script = script_of(chr(code)).upper()
            self._reporter.warn(
                f"some {script} letters are left out: pass a font that has them in fonts= or --font"
            )
        return NO_GLYPH, None

    def _source(self, stack: Stack, code: int) -> "GlyphRange | FontFile | None":
        for name in stack:
            if face := self._style.face(name, code):
                return self._library.font(face, name)
        traits = TRAITS.item(code)
        own = self._library.own_font(code, stack) if self._paths else None
        if own and traits & COMPLEX:
            return own
        ranges = self._style.ranges(stack, code)
        for glyphs in ranges:
            if code in glyphs:
                return (self._library.spare_font(code, stack) if traits & COMPLEX else None) or glyphs
        # As in a browser, what a range lacks is left out, unless it is CJK, which few glyph servers have.
        if ranges and not traits & (IDEOGRAPH | HANGUL):
            return own
        return own or self._library.spare_font(code, stack)
