"""Properties that come as arrays: numpy's, pandas's, or plain lists."""

import datetime
import math
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.errors import SourceError
from xgis_py.sources.attributes import column_of
from xgis_py.table.arrays import Bools, Ints
from xgis_py.table.column import ABSENT, Column

SECONDS = ":seconds"
"""A date is ISO 8601 text. With this after its name, it is the seconds since 1970."""


class Field(NamedTuple):
    """A private copy of one column."""

    values: NDArray[Any]  # (rows,) numbers, booleans, datetime64 or objects; with `codes`, the categories
    missing: Bools | None = None  # rows with no value, besides NaN, infinity, NaT and None
    codes: Ints | None = None
    unit: Any = None  # the finest that its dates need: "D", "s" or "us"
    in_utc: bool = False

    def take(self, rows: Ints) -> "Field":
        missing = None if self.missing is None else self.missing[rows]
        if self.codes is not None:
            return self._replace(codes=self.codes[rows], missing=missing)
        return self._replace(values=self.values[rows], missing=missing)

    def value(self, row: int) -> Any:
        if self.missing is not None and self.missing[row]:
            return None
        index = row if self.codes is None else self.codes[row]
        return (
            self._texts(self.values[index : index + 1])[0] if self.unit else _plain(self.values.item(index))
        )

    def column(self) -> Column:
        values, missing = self.values, self.missing
        codes: Any = self.codes
        if codes is None and values.dtype.kind in "iuf" and (values.dtype.kind == "f" or _fits_float(values)):
            floats = values.astype(np.float64, copy=False)
            known = np.isfinite(floats) if missing is None else np.isfinite(floats) & ~missing
            return Column(floats) if known.all() else Column(np.where(known, floats, math.nan), None, ABSENT)
        if codes is None and values.dtype.hasobject:
            distinct, codes = _distinct(values.tolist())
        else:
            values, codes = np.unique(values, return_inverse=True) if codes is None else (values, codes)
            distinct = self._texts(values) if self.unit else values.tolist()
        distinct = [ABSENT if (it := _plain(value)) is None else it for value in distinct]
        if missing is not None:
            codes = np.where(missing, len(distinct), codes)
            distinct.append(ABSENT)
        return column_of(distinct, codes.astype(np.int32))

    def seconds(self) -> "Field":
        return Field((self.values - np.datetime64(0, "s")) / np.timedelta64(1, "s"))

    def _texts(self, dates: NDArray[Any]) -> list[str | None]:
        texts = np.datetime_as_string(dates, self.unit, "UTC" if self.in_utc else "naive").tolist()
        return [None if text == "NaT" else text for text in texts]


def read_field(name: str, data: Any, count: int) -> Field:
    """Copy a column that must have `count` rows."""
    dtype, missing = getattr(data, "dtype", None), None
    if len(getattr(data, "shape", (0,))) != 1 or isinstance(data, str) or not hasattr(data, "__len__"):
        raise SourceError(f"the column {name!r} must be one-dimensional, with a value for each feature")
    if len(data) != count:
        raise SourceError(f"the column {name!r} has {len(data):,} values for {count:,} features")
    if isinstance(data, np.ma.MaskedArray):
        data, missing = data.data, np.ma.getmaskarray(data).copy()
    elif hasattr(data, "isna") and not isinstance(dtype, np.dtype):
        data, missing = data.array if hasattr(data, "array") else data, np.array(data.isna())
        missing = missing if missing.any() else None
        if hasattr(data, "categories"):
            return Field(np.array(data.categories, object), missing, data.codes.astype(np.int32))
        if data.dtype.kind in "iufb":
            data = data.to_numpy(
                getattr(dtype, "numpy_dtype", np.float64), na_value=False if data.dtype.kind == "b" else 0
            )
        elif hasattr(data, "tz_convert"):
            return _dates(np.array(data.tz_convert(None)), missing, in_utc=True)
    values = np.fromiter(data, object, count) if dtype is None else np.array(data)
    if values.dtype.kind == "m":
        return Field(values / np.timedelta64(1, "s"), missing)
    if values.dtype.kind == "M":
        return _dates(values, missing)
    if values.dtype.hasobject and isinstance(
        next(filter(None, map(_date_or_plain, values)), None), datetime.date
    ):
        return _python_dates(values) or Field(values, missing)
    return Field(values, missing)


class Fields:
    """The `Attributes` of a dataset. Without `ids`, features are numbered from 0."""

    def __init__(self, named: Mapping[str, Field], count: int, ids: Field | None = None) -> None:
        self.named, self._count, self._ids = named, count, ids
        self._columns: dict[str | None, Column] = {}

    def ids(self) -> Column:
        if None not in self._columns:
            ids = self._ids.column() if self._ids else Column(np.arange(self._count, dtype=np.float64))
            self._columns.setdefault(None, ids)
        return self._columns[None]

    def column(self, name: str) -> Column:
        if name not in self._columns:
            field, dates = self.named.get(name), self.named.get(name.removesuffix(SECONDS))
            field = field or (dates.seconds() if dates and dates.unit else None)
            self._columns.setdefault(name, field.column() if field else Column(np.array([ABSENT])))
        return self._columns[name]

    def row(self, feature: int) -> Mapping[str, Any]:
        return {name: field.value(feature) for name, field in self.named.items()}

    def take(self, rows: Ints) -> "Fields":
        ids = self._ids.take(rows) if self._ids else Field(rows)
        return Fields({name: field.take(rows) for name, field in self.named.items()}, len(rows), ids)

    def for_export(self) -> "Fields":
        """With the seconds of dates as columns of their own."""
        seconds = {name + SECONDS: field.seconds() for name, field in self.named.items() if field.unit}
        return Fields({**seconds, **self.named}, self._count, self._ids)


def _fits_float(integers: NDArray[Any]) -> bool:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0))) <= 2**53


def _distinct(values: list[Any]) -> tuple[list[Any], Any]:
    types = set(map(type, values))
    if not all(kind.__hash__ for kind in types) or tuple in types or (bool in types and types & {int, float}):
        return values, np.arange(len(values))  # A dict cannot hold these, or would take True for 1.
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.int32, len(values))


def _dates(values: NDArray[Any], missing: Bools | None, in_utc: bool = False) -> Field:
    known = values[~np.isnat(values)]
    unit = next(
        (it for it in ("s",) * in_utc or ("D", "s") if (known.astype(f"M8[{it}]") == known).all()), "us"
    )
    return Field(values, missing, None, unit, in_utc)


def _python_dates(values: NDArray[Any]) -> Field | None:
    """None if they are mixed with other things."""
    dates = list(map(_date_or_plain, values))
    if not all(date is None or isinstance(date, datetime.date) for date in dates):
        return None
    zoned = [getattr(date, "tzinfo", None) is not None for date in dates]
    dates = [
        it.astimezone(datetime.UTC).replace(tzinfo=None) if z else it
        for it, z in zip(dates, zoned, strict=True)
    ]
    return _dates(np.array(dates, "M8[us]"), None, any(zoned))


def _date_or_plain(value: Any) -> Any:
    return value if isinstance(value, datetime.date) and value == value else _plain(value)


def _plain(value: Any) -> Any:
    """As JSON would have it, with None for whatever means that there is no value."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float | Decimal | numbers.Real):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
