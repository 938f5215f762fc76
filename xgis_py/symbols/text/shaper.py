"""Shapes texts in batches: plain ones by array look-ups, the rest one by one, and all in the same kernel."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from xgis_py.errors import Reporter
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.sprites import Image
from xgis_py.style.formatted import Formatted, Section
from xgis_py.symbols.text.itemize import IMAGE_CHARACTER, InlineImage, Itemizer, Span
from xgis_py.symbols.text.layout import lay_out
from xgis_py.symbols.text.shapes import ITEM, JOB, ONE_EM, Records, Shapes, TextOptions, Writing
from xgis_py.symbols.text.style_fonts import StyleFonts
from xgis_py.symbols.text.supply import GlyphSupply, Stack
from xgis_py.symbols.text.traits import COMPLEX, CURSIVE, NEEDS_SHAPING, TRAITS
from xgis_py.symbols.text.vertical import verticalize
from xgis_py.table.arrays import Ints, Longs

Text = str | Formatted
Value = TypeVar("Value")
FindImage = Callable[[str], Image | None]

_ACCENT = re.compile("[\u0300-\u036f]")
_TRANSFORMS: dict[str, Callable[[str], str]] = {"none": str, "uppercase": str.upper, "lowercase": str.lower}
_ALIGNMENTS = {"top": 0.0, "center": 0.5, "bottom": 1.0, None: 1.0}


class Shaper:
    """One for a style's `glyphs` and `font-faces`. Any thread may call it.

    `base` is the style's own URL or path, and `fonts` are the user's font files.
    """

    def __init__(
        self,
        style: Mapping[str, Any],
        base: str | None,
        fetcher: Fetcher,
        reporter: Reporter,
        fonts: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        paths = [Path(file).expanduser() for file in fonts]
        self._supply = GlyphSupply(StyleFonts(style, base, fetcher, reporter), paths, reporter)
        self._itemizer = Itemizer(self._supply)
        self.table = self._supply.table

    def shape(
        self,
        texts: Sequence[Text],
        options: TextOptions | Sequence[TextOptions],
        writing: Writing = "horizontal",
        find_image: FindImage = lambda name: None,
    ) -> Shapes:
        """Shape `texts` with the same options, or with one each. Images that are not found are left out."""
        if isinstance(options, TextOptions):
            distinct, places = _distinct(texts)
            settings, setting_of = [options], np.zeros(len(distinct), np.int64)
        else:
            settings, setting_of = _distinct(options)
            pairs, places = _distinct(list(zip(texts, setting_of.tolist(), strict=True)))
            distinct, setting_of = [text for text, _ in pairs], np.array([n for _, n in pairs], np.int64)
        chosen = [settings[n] for n in setting_of.tolist()]
        vertical = writing != "horizontal"

        # A text with sections leaves an empty string among the plain ones.
        plain = [text if isinstance(text, str) else _plain_text(text) for text in distinct]
        strings = [_TRANSFORMS[own.transform](text or "") for text, own in zip(plain, chosen, strict=True)]
        jobs = _jobs(settings).take(setting_of)
        codes, traits = _encode([verticalize(text) for text in strings] if vertical else strings, jobs)
        special = jobs["traits"] & NEEDS_SHAPING != 0
        if None in plain:
            special |= [text is None for text in plain]
        stacks, stack_of = _distinct([each.font for each in settings])
        stack_of = np.where(special, -1, stack_of[setting_of]).repeat(jobs["end"] - jobs["start"] + 1)
        items = self._plain_items(codes, traits, stack_of, stacks)

        if rows := np.flatnonzero(special).tolist():
            itemize = self._itemizer.itemize
            prepared = [itemize(_spans(distinct[n], chosen[n], find_image), vertical) for n in rows]
            counts = np.array([len(records) // ITEM.itemsize for records, _ in prepared])
            jobs["end"][rows] = ends = len(items) + np.cumsum(counts)
            jobs["start"][rows] = ends - counts
            jobs["traits"][rows] = [some for _, some in prepared]
            items = np.frombuffer(bytearray().join([items.data, *(records for records, _ in prepared)]), ITEM)

        jobs["spacing"][jobs["traits"] & CURSIVE != 0] = 0
        blocks, glyphs = lay_out(jobs, items, writing)
        return Shapes(blocks.take(places), glyphs)

    def supports(self, text: str) -> bool:
        """Whether there is a font file for all of the text that only a font file can shape."""
        return all(self._supply.has_file_for(code) for code in map(ord, text) if TRAITS[code] & COMPLEX)

    @property
    def nbytes(self) -> int:
        """Of the style's fonts and the glyphs that have been used. It only grows."""
        return self._supply.nbytes

    def forget_failures(self) -> bool:
        """Between renders, let fonts that failed with a warning be tried again. If True, shape anew."""
        failed = self._supply.forget_failures()
        if failed:
            self._itemizer = Itemizer(self._supply)
        return failed

    def _plain_items(self, codes: Ints, traits: Ints, stack_of: Longs, stacks: list[Stack]) -> Records:
        """One item per code point, in the font stacks[stack_of], or with no glyph where that is -1."""
        ids = np.zeros(len(codes), np.int32)
        for n, stack in enumerate(stacks):
            own = stack_of == n
            ids[own] = self._supply.glyph_ids(stack, codes[own])
        items = np.zeros(len(codes), ITEM)
        items["id"], items["traits"], items["scale"] = ids, traits, 1
        items["advance"] = self.table.metrics["advance"][ids]
        return items


def _distinct(values: Sequence[Value]) -> tuple[list[Value], Longs]:
    """The distinct values, and the place of each value among them."""
    seen: dict[Value, int] = {}
    places = [seen.setdefault(value, len(seen)) for value in values]
    return list(seen), np.array(places, np.int64)


def _plain_text(text: Formatted) -> str | None:
    """The string of a text that has one section, with no override that bears on its shape."""
    if len(text.sections) != 1:
        return None
    string, image, scale, font, _, _ = text.sections[0]
    return None if image or scale or font else string


def _jobs(settings: list[TextOptions]) -> Records:
    def per_pixel(size: float) -> float:
        return ONE_EM / size if size > 0 else 0.0

    def job(options: TextOptions) -> tuple[float, ...]:
        lengths = (ONE_EM * ems for ems in (options.max_width, options.line_height, options.letter_spacing))
        return (0, 0, 0, *lengths, per_pixel(options.size), per_pixel(options.next_size))

    return np.array([job(options) for options in settings], JOB)


def _encode(strings: list[str], jobs: Records) -> tuple[Ints, Ints]:
    """All code points, with a 0 after each string, and their traits. Points `jobs` at them."""
    codes = np.frombuffer("\0".join([*strings, ""]).encode("utf-32-le", "replace"), np.int32)
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    jobs["end"] = np.cumsum(lengths + 1) - 1
    jobs["start"] = jobs["end"] - lengths
    traits = TRAITS.take(codes)
    jobs["traits"] = np.bitwise_or.reduceat(traits, jobs["start"])
    return codes, traits


def _spans(text: Text, options: TextOptions, find_image: FindImage) -> tuple[Span, ...]:
    def span(section: Section) -> Span:
        stack, align = section.font or options.font, _ALIGNMENTS[section.vertical_align]
        if not section.image:
            # Ranges cannot place an accent on a letter, but mostly have the two composed.
            string = (
                unicodedata.normalize("NFC", section.text) if _ACCENT.search(section.text) else section.text
            )
            return Span(_TRANSFORMS[options.transform](string), stack, section.scale or 1.0, align)
        image = find_image(section.image)
        if image is None:
            return Span("", stack)
        height, width = (length / image.pixel_ratio for length in image.rgba.shape[:2])
        return Span(IMAGE_CHARACTER, stack, 1.0, align, InlineImage(section.image, width, height))

    return tuple(map(span, (Section(text),) if isinstance(text, str) else text.sections))
