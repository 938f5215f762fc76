import random

import pytest
from bidi import get_display

from xgis_py.symbols.text.arabic import join_letters
from xgis_py.symbols.text.bidi import embedding_levels, mirror

EMBEDDINGS = "\u202a\u202b\u202c\u202d\u202e"
ISOLATES = "\u2066\u2067\u2068\u2069"


def display(text):
    pairs = list(zip(text, embedding_levels(text), strict=True))
    for level in range(max(level for _, level in pairs), 0, -1):
        start = 0
        for i in range(len(pairs) + 1):
            if i == len(pairs) or pairs[i][1] < level:
                pairs[start:i] = pairs[start:i][::-1]
                start = i + 1
    return "".join(mirror(character) if level % 2 else character for character, level in pairs)


@pytest.mark.parametrize("controls", ["", EMBEDDINGS, ISOLATES, EMBEDDINGS + ISOLATES])
def test_order_agrees_with_python_bidi(controls):
    rng = random.Random(1)
    # The standard leaves open where embedding controls and combining marks end up.
    unseen = dict.fromkeys(map(ord, EMBEDDINGS + "\u0301"))
    for _ in range(1500):
        text = "".join(
            rng.choices("abאבسم12٣٤+-$%,.: \t!()[]\u0301\u200e\u200f" + controls, k=rng.randint(1, 14))
        )
        text = "!" + text  # python-bidi skips rule L1 in a text that has no odd level without it
        assert display(text).translate(unseen) == get_display(text).translate(unseen), ascii(text)


def test_each_paragraph_has_its_own_direction():
    assert embedding_levels("א!\na!") == [1, 1, 1, 0, 0]


def test_mirroring():
    assert "".join(map(mirror, "([{<«≤a/")) == ")]}>»≥a/"


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("ببب", "\ufe91\ufe92\ufe90"),
        ("بدب", "\ufe91\ufeaa\ufe8f"),  # dal does not join on
        ("ب\u064eب", "\ufe91\u064e\ufe90"),  # a vowel sign is transparent
        ("ب\u200cب", "\ufe8f\u200c\ufe8f"),
        ("ب\u0640", "\ufe91\u0640"),
        ("پی", "\ufb58\ufbfd"),  # Persian
    ],
)
def test_arabic_joining(text, joined):
    assert join_letters(text) == joined
