"""Paint properties, layout properties and filters, ready to evaluate."""

import math
from bisect import bisect_right
from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any

import numpy as np

from xgis_py.style.color import Color
from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Array, Batch, pack
from xgis_py.style.expression.node import (
    HAS_ZOOM_CURVE,
    READS_ALL_COLUMNS,
    READS_FEATURE,
    READS_IMAGES,
    READS_STATE,
    READS_ZOOM,
    Node,
)
from xgis_py.style.expression.operators.branches import run_coalesce
from xgis_py.style.expression.operators.curves import Curve, Easing, lerp
from xgis_py.style.expression.operators.inputs import ZOOM
from xgis_py.style.expression.types import BOOLEAN, COLOR, FORMATTED, NUMBER, PADDING, VALUE
from xgis_py.style.expression.values import ARRAYS, Image
from xgis_py.style.spec import Field
from xgis_py.table.arrays import Bools
from xgis_py.table.column import Column

LARGEST = 1e30
"""Numbers are clipped to this, so that they stay finite as float32."""


class _Compiled:
    """An expression and what it depends on. Immutable, and safe to share between threads."""

    def __init__(self, node: Node, global_names: Iterable[str]) -> None:
        self.node = node
        self.key: Hashable = node
        """Equal for equal expressions, in any layer."""
        self.uses_zoom = bool(node.reads & READS_ZOOM)
        self.uses_state = bool(node.reads & READS_STATE)
        self.uses_images = bool(node.reads & READS_IMAGES)
        self.per_feature = bool(node.reads & READS_FEATURE)
        self.columns = node.columns
        """The feature properties that it reads by name."""
        self.uses_any_column = bool(node.reads & READS_ALL_COLUMNS)
        """It reads `properties`, or computes a property's name, so `columns` is not the whole list."""
        self.globals = frozenset(global_names)
        """The global state that was bound into it."""


class Filter(_Compiled):
    def evaluate(self, context: Context) -> Bools:
        """Which rows pass. The array may be shared with other layers, so do not write to it."""
        if not context.count:
            return np.zeros(0, np.bool_)
        batch = context.evaluate(self.node).dense()
        passed = batch.values if batch.failed is None else batch.values & ~batch.failed
        return passed.repeat(context.count) if batch.lone else passed


class Property(_Compiled):
    """A row for which the expression fails, or gives null or NaN, gets the default.

    Colours are premultiplied, arrays are tuples, and an image is its name. Without a default, a
    failed number is 0 and a failed colour is transparent.
    """

    changes_with_time = False
    """Whether `at` can give another value in each frame."""

    def __init__(
        self,
        field: Field,
        node: Node,
        default: "Property | None",
        global_names: Iterable[str] = (),
        easing: Easing | None = None,
    ) -> None:
        """`default` is None for the default itself. `easing` replaces the zoom curve's own in `blend`."""
        super().__init__(node, global_names)
        self.is_set = default is not None
        self._default: Any = default._constant if default else None
        self._choices = field.values
        curve = zoom_curve(node)
        self.zoom_stops: tuple[float, ...] = curve.data.stops if curve else ()
        """The inputs of its zoom curve. A step's first is -inf."""
        self._easing = easing or (curve.data.easing if curve else None)
        self.key = (node, default.node if default else node, self._easing)
        self._constant: Any = None if node.reads else self._output_of(node)
        self._shortcut = self._scalar_curve() if curve is node else None
        self._latest: tuple[float, Any] = (math.nan, None)
        self._latest_column: tuple[float, Column] | None = None

    def at(self, zoom: float, images: Container[str] = ()) -> Any:
        """The value of a property that is not `per_feature`. `images` matters if it `uses_images`."""
        if not self.node.reads:
            return self._constant
        if self._shortcut is not None:
            return self._shortcut(zoom)
        latest = self._latest
        if latest[0] != zoom or self.uses_images:
            latest = self._latest = zoom, _first(self.evaluate(Context(zoom, images=images)))
        return latest[1]

    def evaluate(self, context: Context) -> Column:
        """The value for each row. Its arrays may be shared with other layers, so do not write to them."""
        if not self.node.reads & ~(READS_ZOOM | HAS_ZOOM_CURVE):  # the same in all tiles of a zoom
            zoom, latest = context.zoom if self.uses_zoom else 0, self._latest_column
            if latest is None or latest[0] != zoom:
                latest = self._latest_column = zoom, self._finish(Context(zoom).evaluate(self.node))
            return latest[1]
        return self._finish((context if context.count else Context(context.zoom)).evaluate(self.node))

    @property
    def stops(self) -> list[float]:
        """The inputs of all its curves, in order: the places where a ramp can bend or jump."""
        found, waiting = set[float](), [self.node]
        while waiting:
            node = waiting.pop()
            found.update(node.data.stops if isinstance(node.data, Curve) else ())
            waiting += node.args
        return sorted(filter(math.isfinite, found))

    def blend(self, zoom: float, lower: float, upper: float) -> float:
        """How far `zoom` is from `lower` to `upper` on its zoom curve: from 0 to 1, and 0 on a step."""
        if self._easing is None or zoom <= lower or upper <= lower:
            return 0.0
        if zoom >= upper:
            return 1.0
        with np.errstate(all="ignore"):
            share = float(self._easing.share(np.float64(zoom - lower), np.float64(upper - lower)))
        return share if math.isfinite(share) else 0.0

    def _finish(self, batch: Batch) -> Column:
        values, codes, failed, kind = batch.values, batch.codes, batch.failed, self.node.type
        if kind == COLOR:
            values = values * values[:, 3:]
            values[:, 3] = batch.values[:, 3]
        elif kind == NUMBER:
            if not abs(values).max(initial=0) <= LARGEST:
                values = values.clip(-LARGEST, LARGEST)
                failed = np.isnan(values) if failed is None else failed | np.isnan(values)
        elif kind != BOOLEAN:
            return self._finish_objects(batch)
        if failed is not None and failed.any():
            values = values.copy()
            values[failed] = self._default or 0
        return Column(values, None if codes is None else codes.astype(np.int32, copy=False))

    def _finish_objects(self, batch: Batch) -> Column:
        """Keeps only the entries that some row has, since callers fetch a font or image for each."""
        codes: Array | None = None
        if batch.codes is not None:
            used = np.bincount(batch.codes, minlength=len(batch.values)) > 0
            codes = (used.cumsum(dtype=np.int32) - 1).take(batch.codes)
            batch = Batch(batch.values, None, batch.failed).take(np.flatnonzero(used))
        if self.node.type == FORMATTED:  # there can be thousands, and they need no conversion
            values = batch.values.copy()
        else:
            values = pack([self._output(value) for value in batch.objects()], VALUE)
        if batch.failed is not None:
            values[batch.failed] = pack([self._default], VALUE)
        return Column(values, None if len(values) == 1 else codes)

    def _output(self, value: Any) -> Any:
        if value is None or (self._choices and value not in self._choices):
            return self._default
        return _public(value)

    def _output_of(self, node: Node) -> Any:
        """The value of a part of the expression that reads nothing."""
        if node.constant is None:
            return _first(self._finish(Context().evaluate(node)))
        return self._output(node.value) if node.value == node.value else self._default

    def _scalar_curve(self) -> Callable[[float], Any] | None:
        """The usual zoom curve, whose outputs are literals, without the cost of arrays."""
        shape: Curve = self.node.data
        stops, easing, outputs, kind = shape.stops, shape.easing, self.node.args[1:], self.node.type
        if any(output.constant is None for output in outputs):
            return None
        exact = [self._output_of(output) for output in outputs]
        if easing is None:
            return lambda zoom: exact[bisect_right(stops, zoom, 1) - 1]
        tame = not easing.bezier and 1e-3 < easing.base < 1e3 and stops[-1] - stops[0] < 100
        if not tame or shape.space != "rgb" or (kind not in (NUMBER, COLOR, PADDING) and kind.item != NUMBER):
            return None
        ends, last, share = [output.value for output in outputs], len(stops) - 1, easing.share
        is_number, is_color = kind == NUMBER, kind == COLOR
        ends = ends if is_color else list(map(_public, ends))

        def at(zoom: float) -> Any:
            index = bisect_right(stops, zoom, 1) - 1
            if index == last or zoom <= stops[index]:
                return exact[index]
            t = float(share(zoom - stops[index], stops[index + 1] - stops[index]))
            if is_number:
                return lerp(ends[index], ends[index + 1], t)
            mixed = [lerp(a, b, t) for a, b in zip(ends[index], ends[index + 1], strict=True)]
            return Color(*mixed).premultiplied() if is_color else tuple(mixed)

        return at


def zoom_curve(node: Node) -> Node | None:
    """The `step` or `interpolate` of zoom that is outermost in `node`, looking through `coalesce`."""
    if not node.reads & HAS_ZOOM_CURVE:
        return None
    if isinstance(node.data, Curve) and node.args[0] is ZOOM:
        return node
    return next(filter(None, map(zoom_curve, node.args)), None) if node.run is run_coalesce else None


def _public(value: Any) -> Any:
    kind = type(value)
    if kind in ARRAYS:
        return tuple(map(_public, value))
    if kind is Color:
        return value.premultiplied()
    if kind in (int, float):
        return float(min(max(value, -LARGEST), LARGEST))
    return value.name if kind is Image else value


def _first(column: Column) -> Any:
    value = column.values[:1].tolist()[0]
    return tuple(value) if column.values.ndim == 2 else value
