"""Punctuation for vertical text."""

import unicodedata

from xgis_py.symbols.text.traits import NEUTRAL, UPRIGHT, traits_of


def verticalize(text: str) -> str:
    """Give punctuation its vertical form, except next to letters that lie on their side. Keeps the length."""
    if _FORMS.keys().isdisjoint(text):
        return text
    stands = [True, *(c in _FORMS or bool(traits_of(c) & (UPRIGHT | NEUTRAL)) for c in text), True]
    return "".join(_FORMS.get(c, c) if stands[i] and stands[i + 2] else c for i, c in enumerate(text))


def _forms() -> dict[str, str]:
    """Unicode's vertical form of each sign, or else its full-width form."""

    def variants(first: int, last: int) -> dict[str, str]:
        parts = {chr(code): unicodedata.decomposition(chr(code)).split() for code in range(first, last + 1)}
        return {chr(int(part[1], 16)): form for form, part in parts.items() if len(part) == 2}

    wide = {sign: form for sign, form in variants(0xFF01, 0xFF5E).items() if not sign.isalnum()}
    upright = variants(0xFE10, 0xFE19) | variants(0xFE31, 0xFE44) | variants(0xFE47, 0xFE48)
    # Signs that Unicode gives no vertical form borrow that of a sign which looks like them.
    upright |= dict(zip("-<>‘’“”⋯｟｠｡｢｣", (upright[like] for like in "–〈〉『』「」…()。「」"), strict=True))
    upright |= {"_": "︳", ".": "・", "‧": "・", "|": "―"}
    of_wide = {form: upright[sign] for sign, form in wide.items() if sign in upright}
    del wide['"'], wide["'"]
    return wide | variants(0xFFE0, 0xFFE6) | upright | of_wide


_FORMS = _forms()
