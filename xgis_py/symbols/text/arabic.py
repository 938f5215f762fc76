"""Arabic joining for fonts that have one glyph per code point, through Unicode's presentation forms."""

import functools
import unicodedata
from typing import NamedTuple

_ABSORBED = "\u200c"  # takes the place of the alef in a lam-alef ligature, and draws nothing
_JOINERS = "\u0640\u200d"  # the tatweel and the zero-width joiner link both ways and keep their shape
_LAM = "\u0644"
_ALEFS = "آأإا"
_FORM_NAMES = ("<isolated>", "<final>", "<initial>", "<medial>")  # count 1 for a link back, and 2 for one on


class _Letter(NamedTuple):
    reaches_back: bool
    reaches_on: bool
    forms: list[str]  # in the order of _FORM_NAMES


def join_letters(text: str) -> str:
    """Replace each Arabic letter by the form that fits its neighbours. Keeps the length and logical order."""
    joined = list(text)
    # The last letter, its place, and whether it joins the one before it.
    before, place, linked = _Letter(False, False, []), 0, False
    for i, letter in enumerate(map(_letter, text)):
        if letter is None:
            continue
        links = before.reaches_on and letter.reaches_back
        if text[i] in _ALEFS and text[place] == _LAM:
            joined[place], joined[i] = _presentation_forms()[_LAM + text[i], _FORM_NAMES[linked]], _ABSORBED
        else:
            joined[i] = letter.forms[links]
            if links:
                joined[place] = before.forms[2 + linked]
        before, place, linked = letter, i, links
    return "".join(joined)


@functools.lru_cache(4096)
def _letter(character: str) -> _Letter | None:
    """None for a mark, which joining passes over."""
    if unicodedata.category(character) == "Mn":
        return None
    forms = _presentation_forms()
    back, on = (character in _JOINERS or (character, name) in forms for name in ("<final>", "<initial>"))
    return _Letter(back, on, [forms.get((character, name), character) for name in _FORM_NAMES])


@functools.cache
def _presentation_forms() -> dict[tuple[str, str], str]:
    """(letters, form name) -> the character that shows them so."""
    forms = {}
    for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD)):
        if parts := unicodedata.decomposition(chr(code)).split():
            forms["".join(chr(int(part, 16)) for part in parts[1:]), parts[0]] = chr(code)
    return forms
