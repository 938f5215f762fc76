"""Operators that depend on a language: collation and number formats.

The tables cover common languages, currencies and units. Any other language is treated as English.
"""

import math
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from decimal import Context as Precision
from typing import Any, NamedTuple

from xgis_py.style.expression.call import Call, Form, function_form
from xgis_py.style.expression.node import Node, literal, per_value
from xgis_py.style.expression.types import BOOLEAN, COLLATOR, NUMBER, STRING, Type
from xgis_py.style.expression.values import NoValueError


def _after(letter: str, others: str) -> dict[int, str]:
    """Spellings that make `others` letters of their own, sorted after `letter`."""
    return {ord(other): letter + chr(0x10FF00 + place) for place, other in enumerate(others)}


_ALPHABETS: dict[str, dict[int, str]] = {
    "de": {ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue"},
    "es": _after("n", "ñ"),
    **dict.fromkeys(("sv", "fi"), _after("z", "åäö")),
    **dict.fromkeys(("da", "nb", "nn", "no"), _after("z", "æøå")),
}
# Letters that Unicode does not decompose, spelt as a plain letter and a stroke.
_STROKES = str.maketrans({"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "æ": "ae\u0335", "œ": "oe\u0335"})

# The group and decimal separators.
_SEPARATORS = {
    **dict.fromkeys(("da", "de", "el", "es", "hr", "id", "it", "nl", "pt", "ro", "sl", "tr", "vi"), ".,"),
    **dict.fromkeys(
        ("bg", "cs", "et", "fi", "hu", "lt", "lv", "nb", "no", "pl", "ru", "sk", "sv", "uk"), "\xa0,"
    ),
    "fr": "\u202f,",
}
_CURRENCIES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "CNY": "CN¥"}
_WHOLE_CURRENCIES = ("JPY", "KRW", "VND", "CLP", "ISK")
_UNITS = {
    **{"millimeter": " mm", "centimeter": " cm", "meter": " m", "kilometer": " km", "hectare": " ha"},
    **{"inch": " in", "foot": " ft", "yard": " yd", "mile": " mi", "acre": " ac"},
    **{"kilometer-per-hour": " km/h", "mile-per-hour": " mph", "meter-per-second": " m/s"},
    **{"celsius": "°C", "fahrenheit": "°F", "degree": " deg", "percent": "%"},
    **{"gram": " g", "kilogram": " kg", "pound": " lb", "liter": " L"},
    **{"second": " sec", "minute": " min", "hour": " hr"},
    **{"kilobyte": " kB", "megabyte": " MB", "gigabyte": " GB", "terabyte": " TB"},
}


class Collator(NamedTuple):
    case_sensitive: bool
    diacritic_sensitive: bool
    locale: str | None

    def key(self, text: str) -> tuple[Any, ...]:
        """Sorts by letters, then by accents and by case where they count."""
        spelt = (
            unicodedata.normalize("NFC", text)
            .casefold()
            .translate(_ALPHABETS.get(_language(self.locale), {}))
        )
        spelt = unicodedata.normalize("NFKD", spelt.translate(_STROKES))
        letters = "".join(letter for letter in spelt if not unicodedata.combining(letter))
        capitals = [
            index for index, letter in enumerate(unicodedata.normalize("NFC", text)) if letter.isupper()
        ]
        return letters, self.diacritic_sensitive and spelt, self.case_sensitive and [-at for at in capitals]


def _language(locale: str | None) -> str:
    return (locale or "en").partition("-")[0].lower()


def _option(call: Call, index: int, name: str, expected: Type, default: Any = None) -> Node:
    value = call.options(index).get(name)
    return literal(default) if value is None else call.part(value, expected, index)


def _collator(call: Call) -> Node:
    call.needs(1)
    flags = [_option(call, 1, name, BOOLEAN, False) for name in ("case-sensitive", "diacritic-sensitive")]
    return per_value(Collator, COLLATOR, *flags, _option(call, 1, "locale", STRING))


def _number_format(call: Call) -> Node:
    call.needs(2)
    if call.options(2).get("currency") and call.options(2).get("unit"):
        raise call.error('"number-format" takes a currency or a unit, not both')
    names = [_option(call, 2, name, STRING) for name in ("locale", "currency", "unit")]
    digits = [_option(call, 2, f"{end}-fraction-digits", NUMBER) for end in ("min", "max")]
    return per_value(_format_number, STRING, call.arg(1, NUMBER), *names, *digits)


def _format_number(
    number: float, locale: str | None, currency: str | None, unit: str | None, least: Any, most: Any
) -> str:
    currency = currency and currency.upper()
    usual = (0, 3) if not currency else (0, 0) if currency in _WHOLE_CURRENCIES else (2, 2)
    if least is None:
        least = usual[0] if most is None else min(usual[0], most)
    if most is None:
        most = max(usual[1], least)
    if not 0 <= least <= most <= 100:
        raise NoValueError
    group, point = tuple(_SEPARATORS.get(_language(locale), ",."))
    text = _digits(abs(number), int(least), int(most)).translate({ord(","): group, ord("."): point})
    if currency and point == ",":
        text += "\xa0" + _CURRENCIES.get(currency, currency)
    elif currency:
        text = _CURRENCIES.get(currency, currency + "\xa0") + text
    elif unit:
        text += _UNITS.get(unit, " " + unit)
    return "-" + text if number < 0 else text


def _digits(number: float, least: int, most: int) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "∞"
    rounded = Decimal(repr(number)).quantize(Decimal(1).scaleb(-most), ROUND_HALF_UP, Precision(500))
    whole, _, fraction = f"{rounded:,f}".partition(".")
    fraction = fraction.rstrip("0").ljust(least, "0")
    return f"{whole}.{fraction}" if fraction else whole


FORMS: dict[str, Form] = {
    "collator": _collator,
    "resolved-locale": function_form(lambda collator: collator.locale or "en", STRING, COLLATOR),
    "number-format": _number_format,
}
