"""Arabic joining for fonts that have one glyph per code point, through Unicode's presentation forms."""

import functools
import unicodedata

_ABSORBED = "\u200c"  # takes the place of the alef in a lam-alef ligature, and draws nothing
_JOINERS = "\u0640\u200d"  # the tatweel and the zero-width joiner link both ways and keep their shape
_LAM = "\u0644"
_FORM_NAMES = {
    (False, False): "<isolated>",
    (True, False): "<final>",
    (False, True): "<initial>",
    (True, True): "<medial>",
}


def join_letters(text: str) -> str:
    """Replace each Arabic letter by the form that fits its neighbours. Keeps the length and logical order."""
    forms = _presentation_forms()
    places = [i for i, character in enumerate(text) if unicodedata.category(character) != "Mn"]
    letters = [text[i] for i in places]
    reaches_back = [c in _JOINERS or (c, "<final>") in forms for c in letters]
    reaches_on = [c in _JOINERS or (c, "<initial>") in forms for c in letters]
    links = [False, *(on and back for on, back in zip(reaches_on, reaches_back[1:], strict=False)), False]

    joined = list(text)
    for n, (place, letter) in enumerate(zip(places, letters, strict=True)):
        follows_lam = n > 0 and letters[n - 1] == _LAM and letter in "آأإا"
        if follows_lam:
            joined[places[n - 1]] = forms[_LAM + letter, _FORM_NAMES[links[n - 1], False]]
            joined[place] = _ABSORBED
        else:
            joined[place] = forms.get((letter, _FORM_NAMES[links[n], links[n + 1]]), letter)
    return "".join(joined)


@functools.cache
def _presentation_forms() -> dict[tuple[str, str], str]:
    """(letters, form name) -> the character that shows them so."""
    forms = {}
    for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD)):
        if parts := unicodedata.decomposition(chr(code)).split():
            forms["".join(chr(int(part, 16)) for part in parts[1:]), parts[0]] = chr(code)
    return forms
