"""The user's choice of fonts and language, and small pictures of text that belongs to no layer."""

import functools
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xgis_py.errors import Reporter, XgisError
from xgis_py.sources.fetch import Fetcher
from xgis_py.symbols.text import ONE_EM, SDF_BORDER, SDF_EDGE, SDF_RADIUS, Shaper, TextOptions
from xgis_py.table.arrays import Bytes, Doubles

Fonts = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_LANGUAGE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{1,8})*)")
_MARGIN = 0.4, 0.15
"""Ems beside and above a plate's text."""
_PLATE_OPACITY = 0.7


class Typography:
    def __init__(self, fonts: Fonts, language: str | None, fetcher: Fetcher, reporter: Reporter) -> None:
        self.fonts = [Path(file) for file in ([fonts] if isinstance(fonts, str | os.PathLike) else fonts)]
        self.language = None if language is None else _language_tag(language)
        self._shaper = Shaper({}, None, fetcher, reporter, self.fonts)
        self._bitmap = functools.lru_cache(256)(self._shaper.table.bitmap)

    def plate(
        self, text: str, size: float, pixel_ratio: float, color: Sequence[int], width: float = math.inf
    ) -> Bytes:
        """`text` on translucent white, in lines of at most `width` logical pixels. Premultiplied RGBA."""
        ink = self._ink(text, size * pixel_ratio / ONE_EM, width / size - 2 * _MARGIN[0])[..., None]
        return np.asarray(ink * (*color, 255) + (1 - ink) * 255 * _PLATE_OPACITY + 0.5, np.uint8)

    def _ink(self, text: str, scale: float, ems: float) -> Doubles:
        """How much of each pixel the text covers. `scale` is pixels for each glyph pixel."""
        # Lines are broken to come out even, so some may run past the width that is asked for.
        for share in (1, 0.85, 0.7, 0.5):
            options = TextOptions(("Noto Sans Regular",), max_width=max(ems * share, 1))
            (block,), glyphs = self._shaper.shape([text], options)
            if block["width"] <= ems * ONE_EM:
                break
        margin = np.multiply(_MARGIN, ONE_EM)
        columns, rows = np.ceil((2 * margin + (block["width"], block["height"])) * scale).astype(int)
        ink = np.zeros((rows, columns))
        for glyph in glyphs:
            metrics = self._shaper.table.metrics[glyph["id"]]
            if metrics["width"]:
                field = self._bitmap(int(glyph["id"])) / 255
                x = margin[0] + glyph["x"] + glyph["slack"] + metrics["left"] - SDF_BORDER
                y = margin[1] + glyph["y"] - metrics["top"] - SDF_BORDER
                down, rows_from = _resampling(y, field.shape[0], scale, rows)
                across, columns_from = _resampling(x, field.shape[1], scale, columns)
                inside = (down @ field @ across.T - SDF_EDGE) * SDF_RADIUS * scale
                patch = ink[rows_from : rows_from + len(down), columns_from : columns_from + len(across)]
                np.maximum(patch, (inside + 0.5).clip(0, 1), out=patch)
        return ink


def _resampling(start: float, count: int, scale: float, limit: int) -> tuple[Doubles, int]:
    """The weights of `count` samples from `start` on, for each pixel they cover, and the first such."""
    first = max(math.floor(start * scale), 0)
    places = (np.arange(first, min((start + count) * scale, limit)) + 0.5) / scale - start - 0.5
    return (1 - abs(places[:, None] - np.arange(count))).clip(0), first


def _language_tag(language: str) -> str:
    """As OpenStreetMap spells it: "zh_hant" becomes "zh-Hant"."""
    match = _LANGUAGE.fullmatch(language) if isinstance(language, str) else None
    if not match:
        raise XgisError(f'language is a code such as "en", "de" or "zh-Hant", not {language!r}')
    rest = (part.title() if len(part) == 4 else part.upper() for part in re.split("[-_]", match[2])[1:])
    return "-".join([match[1].lower(), *rest])
