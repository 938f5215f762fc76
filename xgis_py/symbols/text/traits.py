"""What layout needs to know about each character, as bits in one table indexed by code point."""

import functools
import unicodedata

import numpy as np
from numpy.typing import NDArray

SPACE = 1 << 0  # trimmed from the ends of a line
BREAKS_AFTER = 1 << 1
BREAKS_BEFORE = 1 << 2
IDEOGRAPH = 1 << 3  # a line may break after it
BREAK_HINT = 1 << 4  # the zero-width space, with which data marks better breaks than those
OPENS = 1 << 5  # a parenthesis that should not end a line
CLOSES = 1 << 6  # one that should not start a line
NEWLINE = 1 << 7
ENDS_PARAGRAPH = 1 << 8
CONTROL = 1 << 9  # steers direction or joining, and has no glyph
UPRIGHT = 1 << 10  # stays upright in vertical text
NEUTRAL = 1 << 11  # is oriented like its neighbours there
SIDEWAYS = 1 << 12  # is never set upright
CURSIVE = 1 << 13  # letter spacing would tear its script apart
RIGHT_TO_LEFT = 1 << 14
COMPLEX = 1 << 15  # only a font file's tables can shape its script
MARK = 1 << 16
HANGUL = 1 << 17
# These two describe items of a label, and no code point has them.
IMAGE = 1 << 18
CLINGS = 1 << 19  # no letter spacing follows: the next glyph belongs to the same cluster

NEEDS_SHAPING = RIGHT_TO_LEFT | COMPLEX | MARK

_ARABIC = "600-60B 60D-61A 61C-61E 620-63F 641-64A 656-66F 671-6FF 750-77F 870-8FF FB50-FDFF FE70-FEFC"
_HAN_AND_YI = "2EA-2EB 2E80-2FDF 3105-312F 31A0-A4C6 F900-FAD9 FE10-FE1F 16FE0-18DFF 1AFF0-1B2FF 20000-3347F"
_RANGES = {
    SPACE: "9-D 20 A0 1680 2000-200A 2028-2029 202F 205F 3000 FEFF",
    BREAKS_AFTER: "A 20 26 29 2B 2D 2F AD B7 200B 2010 2013 2027",
    BREAKS_BEFORE: "28",
    IDEOGRAPH: f"{_HAN_AND_YI} 2FF0-303F 3041-3096 309D-309F 30A1-30FA 30FD-30FF FE30-FE4F"
    " FF00-FFEF 1F200-1F2FF",
    BREAK_HINT: "200B",
    OPENS: "28 FF08",
    CLOSES: "29 FF09",
    NEWLINE: "A",
    ENDS_PARAGRAPH: "A D 1C-1E 85 2029",
    CONTROL: "0-1F 7F-9F 61C 200C-200F 202A-202E 2066-2069",
    UPRIGHT: f"{_HAN_AND_YI} 1100-11FF 1400-167F 18B0-18F5 2FF0-3007 3012-3013 3020-302F 3031-303F 3041-3096"
    " 309D-30FB 30FD-30FF 3131-319F A960-A97C AC00-D7FB FE30-FE48 FE50-FE57 FE5F-FE62 FE67-FE6F FF00-FF07"
    " FF0A-FF0C FF0E-FF19 FF1F-FF3A FF3C FF3E FF40-FF5A FFE0-FFE2 FFE4-FFE7 10980-1099F 11580-115FF"
    " 11A00-11ABF 14400-1467F 1CEC0-1CFCF 1D000-1D1FF 1D2E0-1D37F 1D800-1DAAF 1F000-1F200 1F300-1F7FF"
    " 1F900-1FAFF",
    NEUTRAL: "A7 A9 AE B1 BC-BE D7 F7 2016 2020-2021 2030-2031 203B-203C 2042 2047-2049 2051 2100-218F 221E"
    " 2234-2235 2300-2307 230C-231F 2324-2328 232B 237D-239A 23BE-23CD 23CF 23D1-23DB 23E2-2422 2424-24FF"
    " 25A0-2619 2620-2767 2776-2793 2B12-2B2F 2B50-2B59 2BB8-2BEB 3000-303F 30A0-30FF E000-F8FF FE30-FE6F"
    " FF00-FFEF FFFC-FFFD",
    SIDEWAYS: _ARABIC,
    CURSIVE: f"{_ARABIC} 700-74F 860-86F 1800-18AF 10F70-10FAF 1BC00-1BC9F",
    RIGHT_TO_LEFT: "590-8FF 200F 202B 202E 2067 FB1D-FDFF FE70-FEFC 10800-10FFF 1E800-1EFFF",
    COMPLEX: "700-74F 780-7FF 840-86F 900-109F 1780-18AF 1900-1AAF 1B00-1C4F A800-A82F A840-AAFF ABC0-ABFF"
    " 11000-11FFF 1E900-1E95F",
    MARK: "300-36F 1AB0-1AFF 1DC0-1DFF 20D0-20FF FE20-FE2F",
    HANGUL: "1100-11FF 3131-318E A960-A97C AC00-D7FB",
}


def _tabulate() -> NDArray[np.int32]:
    table = np.zeros(0x110000, np.int32)
    for trait, spans in _RANGES.items():
        for span in spans.split():
            first, _, last = span.partition("-")
            table[int(first, 16) : int(last or first, 16) + 1] |= trait
    return table


TRAITS = _tabulate()


@functools.lru_cache(4096)
def traits_of(character: str) -> int:
    return TRAITS.item(ord(character))


def script_of(character: str) -> str:
    """The first word of a character's Unicode name, which for a letter is its script."""
    return unicodedata.name(character, "unknown").split()[0].lower()
