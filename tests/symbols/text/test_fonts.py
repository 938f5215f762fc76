import functools
import gzip
import http.server
import shutil
import threading

import fontpkg_noto_sans
import fontpkg_noto_sans_arabic
import fontpkg_noto_sans_thai
import numpy as np
import pytest

from xgis_py.errors import SourceError, StyleError, XgisWarning
from xgis_py.style.formatted import Formatted, Section
from xgis_py.symbols.text import TextOptions, font_library
from xgis_py.symbols.text.font_file import FontFile
from xgis_py.symbols.text.pbf import GlyphRange

TEN = TextOptions(font=("Ten",))
ARABIC, THAI = (next(p.ROOT.glob("files/*.ttf")) for p in (fontpkg_noto_sans_arabic, fontpkg_noto_sans_thai))


def advances(shaper, text, *font):
    return shaper.shape([text], TextOptions(font=font or ("Ten",))).glyphs["advance"].tolist()


def test_a_range_gives_metrics_and_bitmaps(shaper):
    (glyph,) = shaper.shape(["a"], TEN).glyphs["id"]
    assert shaper.table.metrics[glyph].tolist() == (1, -9, 2, 1, 10, False)
    assert shaper.table.bitmap(glyph).shape == (7, 8)


def test_each_glyph_comes_from_the_first_font_that_has_it(shaper, write_font):
    write_font("Seven", "a", 7)
    write_font("Seven,Ten,Whole", "ab", 3)
    assert advances(shaper, "ab", "Absent", "Seven", "Ten") == [7, 10]
    assert advances(shaper, "ab", "Seven", "Ten", "Whole") == [3, 3]


def test_a_missing_range_warns_once_and_font_files_stand_in(shaper):
    with pytest.warns(XgisWarning, match='1024-1279 of "Ten"') as caught:
        assert len(advances(shaper, "Москва")) == 6
        assert len(advances(shaper, "Київ")) == 4
    assert len(caught) == 1


def test_a_letter_that_a_range_lacks_is_left_out_with_a_warning(shaper, write_font):
    write_font("Seven", "a", 7)
    with pytest.warns(XgisWarning, match="LATIN"):
        assert advances(shaper, "ab", "Seven") == [7]


def test_ranges_come_over_http(make_shaper, tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        shaper = make_shaper(glyphs=f"http://127.0.0.1:{server.server_port}/{{fontstack}}/{{range}}.pbf")
        try:
            assert (
                advances(shaper, "a東京", "Ten") == advances(shaper, "a東京", "Absent", "Ten") == [10, 24, 24]
            )
        finally:
            server.shutdown()


def test_a_gzipped_range_is_read(shaper, tmp_path):
    path = tmp_path / "Ten/0-255.pbf"
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert advances(shaper, "a") == [10]


def test_a_font_name_cannot_leave_the_folder(make_shaper, tmp_path):
    (tmp_path / "fonts").mkdir()
    with pytest.warns(XgisWarning, match="is missing"):
        assert advances(make_shaper(glyphs="fonts/{fontstack}/{range}.pbf"), "a", "../Ten") != [10]


def test_a_damaged_range_is_an_error_that_is_not_remembered(make_shaper, tmp_path):
    strict, lenient, path = make_shaper(), make_shaper(on_error="warn"), tmp_path / "Ten/0-255.pbf"
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    with pytest.raises(SourceError, match='0-255 of "Ten" is damaged'):
        advances(strict, "a")
    with pytest.warns(XgisWarning):
        assert advances(lenient, "a") != [10]
    path.write_bytes(whole)
    assert lenient.forget_failures() and not lenient.forget_failures()
    assert advances(strict, "a") == advances(lenient, "a") == [10]


def test_mutated_ranges_are_read_or_refused(write_font, tmp_path):
    write_font("Few", "abc", 10)
    whole, rng, refused = (tmp_path / "Few/0-255.pbf").read_bytes(), np.random.default_rng(0), 0
    for _ in range(500):
        data = np.frombuffer(whole, np.uint8).copy()
        data[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
        try:
            glyphs = GlyphRange(data.tobytes(), 0, "range")
        except SourceError:
            refused += 1
            continue
        for code in filter(glyphs.__contains__, range(256)):
            metrics = glyphs.metrics(code)
            assert glyphs.bitmap(code).shape == (metrics.height + 6, metrics.width + 6)
    assert 0 < refused < 500


def test_without_a_glyphs_url_the_bundled_font_follows_the_name(make_shaper):
    shaper = make_shaper(glyphs=None)
    widths = [
        sum(advances(shaper, "Hamburg", f"Any {look}")) for look in ("Light", "Regular", "Semibold", "Bold")
    ]
    assert widths == sorted(set(widths))
    assert sum(advances(shaper, "Hamburg", "Any Italic")) not in widths


def test_glyphs_from_a_file_line_up_with_those_of_a_range(make_shaper, public_data):
    def paint(shaper, character):
        (glyph,) = shaper.shape([character], TextOptions(font=("Noto Sans Regular",))).glyphs["id"]
        metrics, bitmap, canvas = shaper.table.metrics[glyph], shaper.table.bitmap(glyph), np.zeros((60, 60))
        canvas[int(-metrics["top"]) :, int(metrics["left"]) + 5 :][: len(bitmap), : bitmap.shape[1]] = bitmap
        return canvas

    style = {"glyphs": f"{public_data}/basemap/fonts/{{fontstack}}/{{range}}.pbf"}
    faces = {"Noto Sans Regular": str(fontpkg_noto_sans.ROOT / "files/NotoSans[wdth,wght].ttf")}
    shapers = make_shaper(**style), make_shaper(**style, **{"font-faces": faces})
    theirs, ours = (np.array([paint(shaper, letter) for letter in "Hamburg08W"]) for shaper in shapers)
    shifts = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    errors = {shift: np.abs(theirs - np.roll(ours, shift, (1, 2)))[theirs > 150].mean() for shift in shifts}
    assert min(errors, key=errors.get) == (0, 0)
    assert 0 < errors[0, 0] < 2  # a pixel of distance is 32


def test_a_font_file_shapes_devanagari_even_if_a_range_has_it(shaper, write_font):
    write_font("Seven", "कि्ष", 7)
    ka, ki, ksha = (shaper.shape([t], TextOptions(font=("Seven",))).glyphs["id"] for t in ("क", "कि", "क्ष"))
    assert len(ki) == 2 and ki[1] == ka[0]  # the vowel sign is drawn first
    assert len(ksha) == 1


def test_letter_spacing_keeps_a_conjunct_whole(shaper, write_font):
    write_font("Seven", word := "हिन्दी", 7)
    options = (TextOptions(font=("Seven",), letter_spacing=ems) for ems in (0, 1))
    tight, loose = (shaper.shape([word], it).glyphs["x"] for it in options)
    assert sorted(set((loose - tight).round().tolist())) == [0, 24]


def test_letter_spacing_keeps_a_cluster_whole(make_shaper):
    shaper = make_shaper([THAI])
    tight, loose = (shaper.shape(["ที่นี่"], TEN._replace(letter_spacing=ems)).glyphs["x"] for ems in (0, 1))
    assert loose - tight == pytest.approx([0, 0, 0, 24, 24, 24])


def test_font_faces_come_first_within_their_unicode_range(make_shaper, tmp_path):
    shutil.copy(ARABIC, tmp_path / "arabic.ttf")
    shaper = make_shaper(**{"font-faces": {"Ten": [{"url": "arabic.ttf", "unicode-range": ["U+6??"]}]}})
    glyphs = shaper.shape(["ممم 1"], TEN).glyphs
    assert glyphs["advance"][:2].tolist() == [10, 10]  # "1" and the space, on the left
    alone = shaper.shape(["م"], TEN).glyphs["id"]
    assert len({*glyphs["id"][2:], *alone}) == 4 and 10 not in glyphs["advance"][2:]
    final, _, initial = glyphs["id"][2:]
    assert shaper.table.metrics[final]["height"] > shaper.table.metrics[initial]["height"]  # by its tail


def test_bad_font_files_are_named(make_shaper, tmp_path):
    (tmp_path / "notes.ttf").write_text("not a font")
    for name in ("notes.ttf", "absent.ttf"):
        with pytest.raises(SourceError, match=name):
            make_shaper([tmp_path / name])
    with pytest.raises(StyleError, match="unicode-range"):
        make_shaper(**{"font-faces": {"Ten": {"url": "a.ttf", "unicode-range": ["900"]}}})
    with pytest.warns(XgisWarning, match='font-faces file of "Ten" is missing'):
        assert advances(make_shaper(**{"font-faces": {"Ten": "absent.ttf"}}), "a") == [10]


def test_system_fonts_are_searched_only_for_what_is_otherwise_missing(make_shaper, monkeypatch):
    monkeypatch.setattr(font_library.platformdirs, "user_fonts_path", lambda: THAI.parent)
    search = functools.cache(font_library.system_faces.__wrapped__)
    monkeypatch.setattr(font_library, "system_faces", search)
    shaper = make_shaper(glyphs=None)
    advances(shaper, "Αθήνα")
    assert search.cache_info().misses == 0
    assert len(advances(shaper, "ไทย")) == 3


def test_a_word_is_shaped_once_whatever_follows_it(make_shaper, monkeypatch):
    shaper, shaped, shape = make_shaper([ARABIC], glyphs=None), [], FontFile.shape
    monkeypatch.setattr(FontFile, "shape", lambda *args: shaped.append(args) or shape(*args))
    shaper.shape([f"Road {n} \u0634\u0627\u0631\u0639 x{n}" for n in range(50)], TEN)
    assert len(shaped) == 1


def test_letters_of_a_font_file_join_across_sections(make_shaper):
    shaper, word = make_shaper([ARABIC], glyphs=None), "\u0633\u0645\u0633"
    apart, whole, parts = (
        shaper.shape([text], TEN).glyphs["id"].tolist()
        for text in (word[0], word, Formatted(tuple(map(Section, word))))
    )
    assert parts == whole
    assert apart[0] not in whole
