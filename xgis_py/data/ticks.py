"""Short labels for the values along a legend's ramp."""

import math

import numpy as np

from xgis_py.table.arrays import Doubles

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
_UNITS = (("Y", 10 * 365 * 86400), ("D", 3 * 86400), ("m", 180), ("s", 0))
"""Units of dates, each with the least span in seconds that it serves."""


def number_labels(values: Doubles) -> tuple[str, ...]:
    """With three digits, or as many as it takes to tell them apart."""
    tries = (tuple(_number(value, digits) for value in values.tolist()) for digits in range(3, 18))
    return next(labels for labels in tries if len(set(labels)) == len(set(values.tolist())))


def date_labels(seconds: Doubles) -> tuple[str, ...]:
    """Only the first has the day, if it is the same for all."""
    span = np.ptp(seconds)
    unit = next(unit for unit, least in _UNITS if span >= least) if span or seconds[0] % 86400 else "D"
    texts = [str(np.datetime64(round(it), "s").astype(f"M8[{unit}]")) for it in seconds.tolist()]
    day = texts[0].partition("T")[0] + "T"
    return tuple(it.replace("T", " ") for it in (texts[0], *(it.removeprefix(day) for it in texts[1:])))


def _number(value: float, digits: int) -> str:
    if not 1e-4 <= abs(value) < 1e15:
        return f"{value + 0:.{digits}g}"
    # Four digits stay as they are, since they may be a year.
    unit, suffix = next((it for it in _SUFFIXES if abs(value) >= max(it[0], 1e4)), (1, ""))
    decimals = max(digits - 1 - math.floor(math.log10(abs(value) / unit)), 0)
    text = f"{value / unit:.{decimals}f}"
    return (text.rstrip("0").removesuffix(".") if decimals else text) + suffix
