import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from xgis_py.sources.sprites import Image
from xgis_py.style.formatted import Formatted, Section
from xgis_py.symbols.text import TextOptions

TEN = TextOptions(font=("Ten",))


def test_a_line_is_set_by_its_advances_and_spacing(shaper):
    (block,), glyphs = shaper.shape([" abc "], TEN._replace(letter_spacing=0.25, line_height=1.5))
    assert glyphs["x"].tolist() == [0, 16, 32]
    assert glyphs["y"].tolist() == [1, 1, 1]  # 17 above the middle of the line
    assert (block["width"], block["height"], block["lines"]) == (42, 36, 1)


@pytest.mark.parametrize(
    ("text", "max_width", "lines"),
    [
        ("aaaa bbbb cccc dd", 6.5, ["aaaa bbbb", "cccc dd"]),  # balanced, where greedy would leave "dd" alone
        ("aaaa bbbb cccc dd", math.inf, ["aaaa bbbb cccc dd"]),
        ("aa bb", 0, ["aa", "bb"]),
        ("unbreakable", 1, ["unbreakable"]),
        ("aaaa-bbbb", 2, ["aaaa-", "bbbb"]),
        ("aaaa(bbb)", 2, ["aaaa", "(bbb)"]),
        ("a\n\nb", math.inf, ["a", "", "b"]),
        ("a\r\nb\rc", 10, ["a", "b", "c"]),
        ("東京都庁", 2, ["東京", "都庁"]),
        ("東京都\u200b庁東京都庁", 5, ["東京都\u200b", "庁東京都庁"]),
    ],
)
def test_line_breaks(shaper, read, text, max_width, lines):
    assert read(shaper, shaper.shape([text], TEN._replace(max_width=max_width))) == lines


def test_slack_justifies_each_line(shaper):
    (block,), glyphs = shaper.shape(["abcd\nab"], TEN)
    right = glyphs["x"] + glyphs["slack"] + glyphs["advance"]
    assert right[3] == right[5] == block["width"] == 40


def test_transforms_and_composed_accents(shaper, read):
    assert read(shaper, shaper.shape(["Straße"], TEN._replace(transform="uppercase"))) == ["STRASSE"]
    assert read(shaper, shaper.shape(["CAFE\u0301"], TEN._replace(transform="lowercase"))) == ["café"]


def test_texts_with_nothing_to_draw_have_no_glyphs(shaper):
    blocks, _ = shaper.shape(["", " \n", "\u200f", Formatted(()), "a"], TEN)
    assert (blocks["end"] - blocks["start"]).tolist() == [0, 0, 0, 0, 1]
    assert len(shaper.shape([], TEN).blocks) == 0


def test_equal_texts_share_glyphs_unless_their_options_differ(shaper, write_font):
    write_font("Seven", "ab", 7)
    blocks, glyphs = shaper.shape(["ab"] * 3, [TEN, TEN._replace(font=("Seven",)), TEN])
    assert blocks["width"].tolist() == [20, 14, 20]
    assert len(glyphs) == 4


def test_sections_have_their_own_font_scale_and_alignment(shaper, write_font):
    write_font("Seven", "c", 7)
    sections = (Section("a", scale=2), Section("b"), Section("c", font=("Seven",), vertical_align="top"))
    (block,), glyphs = shaper.shape([Formatted(sections)], TEN)
    assert glyphs[["x", "y", "scale", "section"]].tolist() == [(0, 0, 2, 0), (20, 24, 1, 1), (30, 0, 1, 2)]
    assert (block["width"], block["height"]) == (37, pytest.approx(57.6))


def test_an_image_keeps_its_size_and_makes_room(shaper):
    images = {"sign": Image(np.zeros((60, 40, 4), np.uint8), pixel_ratio=2)}
    text = Formatted((Section("a"), Section("", image="sign"), Section("", image="absent"), Section("b")))
    (block,), glyphs = shaper.shape([text], TEN._replace(size=12, line_height=1), find_image=images.get)
    assert glyphs[["x", "y", "scale"]].tolist() == [(0, 36, 1), (10, 0, 2), (50, 36, 1)]
    assert block["has_images"] and block["height"] == 60
    assert shaper.table.metrics[glyphs["id"]]["image"].tolist() == [False, True, False]
    assert shaper.table.image_name(glyphs["id"][1]) == "sign"


def test_vertical_text(shaper, read):
    assert shaper.shape(["東a", "ab"], TEN).blocks["can_be_vertical"].tolist() == [True, False]
    point, line = (
        shaper.shape(["(東)、a-b"], TEN, writing) for writing in ("vertical-point", "vertical-line")
    )
    assert read(shaper, point) == read(shaper, line) == ["︵東︶、a-b"]
    assert point.glyphs["upright"].all() and point.blocks["width"] == 7 * 24
    assert line.glyphs["upright"].tolist() == [True] * 4 + [False] * 3


def test_right_to_left_lines_are_broken_first_and_reversed_after(shaper, read):
    assert read(shaper, shaper.shape(["אב (גד) 12"], TEN)) == ["12 (דג) בא"]
    assert read(shaper, shaper.shape(["אבג דהו"], TEN._replace(max_width=2))) == ["גבא", "והד"]


def test_arabic_is_joined_and_refuses_letter_spacing(shaper, read):
    shapes = shaper.shape(["سلام"], TEN._replace(letter_spacing=1))
    assert read(shaper, shapes) == ["\ufee1\ufefc\ufeb3"]  # meem alone, final lam-alef, initial seen
    assert shapes.blocks["width"] == 30


def test_a_shape_depends_on_neither_batch_nor_history_nor_thread(make_shaper, read):
    texts = [
        "Rue de la Paix",
        "אב 12",
        "東京都庁",
        "سلام abc",
        Formatted((Section("a b", scale=2), Section("c"))),
    ]
    options = TEN._replace(max_width=3)

    def describe(shaper, shapes, index):
        block = shapes.blocks[index]
        glyphs = shapes.glyphs[block["start"] : block["end"]]
        return read(shaper, shapes, index), glyphs[["x", "y", "slack"]].tolist(), block["width"]

    def alone(text):
        fresh = make_shaper()
        return describe(fresh, fresh.shape([text], options), 0)

    shared = make_shaper()
    orders = [np.random.default_rng(seed).permutation(len(texts)) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda order: shared.shape([texts[i] for i in order], options), orders))
    expected = [alone(text) for text in texts]
    for order, shapes in zip(orders, batches, strict=True):
        assert [describe(shared, shapes, n) for n in range(len(texts))] == [expected[i] for i in order]
