"""From a layer's paint properties to what its shader reads. The other half is wgsl/shared/paint.wgsl."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.gpu.shaders import module
from xgis_py.gpu.structs import VertexLayout, uniform_declaration
from xgis_py.painters.pictures import Pictures, color_bytes
from xgis_py.painters.stage import BLOCK_BYTES, DRAW, FRAME, SHARED_BINDINGS
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Floats, Words
from xgis_py.table.column import Column
from xgis_py.table.geometry import EXTENT


class Form(Enum):
    """How a value is stored when it varies by feature."""

    NUMBER = auto()
    COLOR = auto()
    RECT = auto()


class Slot(NamedTuple):
    """One of the up to 16 values in a layer's block."""

    name: str
    """The WGSL constant that holds its position."""
    source: str | Callable[[Layer], Property] | None = None
    """The paint property. With None, the painter writes the slot itself."""
    form: Form = Form.NUMBER
    convert: Callable[[Pictures, Any], Any] | None = None
    """Turns the property's value into one to four numbers."""
    whole_zoom: bool = False
    """Whether it is taken at the whole zoom below the camera's."""
    hides: bool = False
    """Whether a constant 0 makes the layer invisible."""


def translate_slots(kind: str) -> tuple[Slot, ...]:
    return Slot("TRANSLATE", f"{kind}-translate"), flag_slot(
        "TRANSLATE_ANCHOR", f"{kind}-translate-anchor", "viewport"
    )


def pattern_slots(kind: str) -> tuple[Slot, ...]:
    return (
        Slot("PATTERN", f"{kind}-pattern", Form.RECT, Pictures.pattern, whole_zoom=True),
        Slot("PATTERN_RATIO", f"{kind}-pattern", Form.NUMBER, Pictures.pixel_ratio, whole_zoom=True),
    )


def flag_slot(name: str, source: str, when: str) -> Slot:
    return Slot(name, source, convert=lambda _, value: value == when)


def layer_pipeline(
    shader: str,
    vertices: VertexLayout,
    slots: Sequence[Slot],
    constants: Mapping[str, float] = {},
    **options: Any,
) -> PipelineSpec:
    """The spec for wgsl/`shader`.wgsl, with `slots` and `constants` declared for it."""
    values = {slot.name: index for index, slot in enumerate(slots)} | {"EXTENT": float(EXTENT), **constants}
    declarations = [
        f"const {name} = {value}{'u' * isinstance(value, int)};" for name, value in values.items()
    ]
    source = "\n".join([module(shader), uniform_declaration("Frame", FRAME), *declarations])
    bindings = SHARED_BINDINGS + options.pop("bindings", ())
    return PipelineSpec(shader, source, (vertices, DRAW), bindings, **options)


class _Entry(NamedTuple):
    position: int
    slot: Slot
    property: Property


class LayerPaint:
    """One layer's paint: a block of values for the zoom, and cells for what varies by feature."""

    def __init__(self, slots: Sequence[Slot], layer: Layer, pictures: Pictures) -> None:
        self._pictures = pictures
        self._entries = [
            _Entry(
                index, slot, layer.paint[slot.source] if isinstance(slot.source, str) else slot.source(layer)
            )
            for index, slot in enumerate(slots)
            if slot.source
        ]
        self._varying = [entry for entry in self._entries if entry.property.per_feature]
        self._changing = [it for it in self._entries if it.property.changes_with_time]
        zooming = [it for it in self._entries if it.property.uses_zoom]
        self._zooming = zooming + self._changing
        self._gliding = [it for it in zooming if not it.slot.whole_zoom] + self._changing
        self._has_pictures = any(
            it.property.uses_images or (it.slot.convert and it.property.is_set) for it in self._entries
        )
        hiding = (it.property for it in self._entries if it.slot.hides and not it.property.per_feature)
        self._hiding = [it for it in hiding if it.uses_zoom or it.changes_with_time or it.at(0) == 0]
        self._pictured = any(entry.slot.form is Form.RECT for entry in self._varying)
        self._block = np.zeros((BLOCK_BYTES // 16, 4), np.float32)
        self._zoom = math.nan
        self._version: Hashable = None
        self.varying = tuple(entry.property for entry in self._varying)
        self.mask = sum(1 << entry.position for entry in self._varying)
        """The shader's VARYING."""
        self.uses_state = any(it.uses_state for it in self.varying)
        self.key = self.mask, *(it.key for it in self.varying)

    def hidden(self, zoom: float) -> bool:
        return bool(self._hiding) and any(it.at(zoom) == 0 for it in self._hiding)

    def block(self, zoom: float) -> Floats:
        """(16, 4) values. The array is reused: copy what must be kept."""
        version = self._has_pictures and self._pictures.version
        if version != self._version:
            stale = self._entries
        elif zoom == self._zoom:
            stale = self._changing
        else:
            stale = self._gliding if zoom // 1 == self._zoom // 1 else self._zooming
        for entry in stale:
            self._write(entry, zoom)
        self._zoom, self._version = zoom, version
        return self._block

    def cells_key(self) -> Hashable:
        """Cells made for a mesh stay right while this, and the feature states, stay the same."""
        return self.key, self._pictured and self._pictures.version

    def cells(self, columns: Sequence[tuple[Column, Column]], count: int) -> Words:
        """(count, varying slots, 2), from each varying property at a tile's zoom and the next."""
        cells = np.empty((count, len(self._varying), 2), np.uint32)
        for index, ((_, slot, _), (lower, upper)) in enumerate(zip(self._varying, columns, strict=True)):
            if slot.form is Form.RECT:
                cells[:, index] = self._packed(slot, lower)
            else:
                cells[:, index, 0] = packed = self._packed(slot, lower)
                cells[:, index, 1] = packed if upper is lower or slot.convert else self._packed(slot, upper)
        return cells

    def _write(self, entry: _Entry, zoom: float) -> None:
        position, slot, paint = entry
        zoom = math.floor(zoom) if slot.whole_zoom else zoom
        value: Any
        if paint.per_feature:
            whole = math.floor(zoom)
            value = paint.blend(zoom, whole, whole + 1), paint.blend(whole + 1, whole, whole + 1)
        else:
            value = paint.at(zoom, self._pictures.images)
            value = slot.convert(self._pictures, value) if slot.convert else value
        if isinstance(value, tuple):
            self._block[position, : len(value)] = value
        else:
            self._block[position, 0] = value or 0

    def _packed(self, slot: Slot, column: Column) -> Words:
        values, codes = column.values, column.codes
        if slot.convert:
            values = np.array([slot.convert(self._pictures, value) for value in values])
        if slot.form is Form.COLOR:
            packed = color_bytes(values).view(np.uint32)[:, 0]
        else:
            packed = values.astype(np.uint16 if slot.form is Form.RECT else np.float32).view(np.uint32)
        return packed if codes is None else packed[codes]
