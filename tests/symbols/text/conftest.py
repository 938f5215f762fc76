"""A made-up font of glyph ranges, in which a letter's advance tells which font it came from."""

import pytest

from xgis_py.errors import Reporter
from xgis_py.sources.fetch import Fetcher
from xgis_py.symbols.text import Shaper, font_library

LETTERS = [chr(code) for code in (*range(32, 127), *range(0xC0, 0x100), *range(0x5D0, 0x5EB), 0x200B)]
ARABIC = [chr(code) for code in (*range(0x621, 0x66A), *range(0xFE80, 0xFEFD))]
WIDE = list("東京都庁、︑︵︶")


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sized(field, content):
    return varint(field << 3 | 2) + varint(len(content)) + content


def encode_glyph(character, advance):
    """Two pixels by one, at left 1 and top -9, with the code point in the bitmap's first two bytes."""
    numbers = {1: ord(character), 3: 2, 4: 1, 5: 2, 6: 17, 7: advance}
    bitmap = ord(character).to_bytes(2).ljust(8 * 7, b"\0")
    return sized(3, sized(2, bitmap) + b"".join(varint(key << 3) + varint(n) for key, n in numbers.items()))


@pytest.fixture(autouse=True)
def no_system_fonts(request, monkeypatch):
    if "system" not in request.node.name:
        monkeypatch.setattr(font_library, "system_faces", list)


@pytest.fixture
def write_font(tmp_path):
    def write(name, characters, advance):
        (tmp_path / name).mkdir()
        for first in {ord(character) & ~255 for character in characters}:
            own = (c for c in characters if ord(c) & ~255 == first)
            glyphs = b"".join(encode_glyph(c, 24 if c in WIDE else advance) for c in own)
            (tmp_path / name / f"{first}-{first + 255}.pbf").write_bytes(sized(1, sized(1, b"name") + glyphs))

    return write


@pytest.fixture
def make_shaper(tmp_path, write_font):
    """Its style has the font "Ten", whose letters advance by 10, and ideographs by 24."""
    write_font("Ten", LETTERS + ARABIC + WIDE, 10)

    def make(fonts=(), on_error="raise", **style):
        style = {"glyphs": "{fontstack}/{range}.pbf", **style}
        return Shaper(style, str(tmp_path / "style.json"), Fetcher(), Reporter(on_error), fonts)

    return make


@pytest.fixture
def shaper(make_shaper):
    return make_shaper()


@pytest.fixture
def read():
    """Reads a block back as lines of characters, from left to right."""

    def lines(shaper, shapes, index=0):
        block = shapes.blocks[index]
        found = [""] * block["lines"]
        for glyph in shapes.glyphs[block["start"] : block["end"]]:
            found[glyph["line"]] += chr(int.from_bytes(shaper.table.bitmap(glyph["id"])[0, :2].tobytes()))
        return found

    return lines
