"""WGSL structs, derived from the numpy dtypes that fill them, so that the two cannot drift apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_VERTEX_FORMATS = {"f": "float", "i": "sint", "u": "uint"}
_WGSL_SCALARS = {"f": "f32", "i": "i32", "u": "u32"}


@dataclass(frozen=True)
class VertexLayout:
    """One vertex buffer. Its shader sees a struct called `name` with the fields of `dtype`."""

    name: str
    dtype: np.dtype[Any]
    per_instance: bool = False

    def declaration(self, first_location: int) -> str:
        fields = (
            f"@location({location}) {name}: {_wgsl_type(field)}"
            for location, (name, field, _) in enumerate(_fields(self.dtype), first_location)
        )
        return f"struct {self.name} {{ {', '.join(fields)} }}"

    def descriptor(self, first_location: int) -> dict[str, Any]:
        attributes = [
            {"format": _vertex_format(field), "offset": offset, "shader_location": location}
            for location, (_, field, offset) in enumerate(_fields(self.dtype), first_location)
        ]
        step = "instance" if self.per_instance else "vertex"
        return {"array_stride": self.dtype.itemsize, "step_mode": step, "attributes": attributes}


def uniform_declaration(name: str, dtype: np.dtype[Any]) -> str:
    """The struct for a uniform buffer. Matrices are stored column by column, each column a vec4."""
    for field_name, field, offset in _fields(dtype):
        alignment = {(): 4, (2,): 8}.get(field.shape, 16)
        if offset % alignment:
            raise ValueError(f"{name}.{field_name} must start at a multiple of {alignment} bytes")
    return f"struct {name} {{ {', '.join(f'{n}: {_wgsl_type(field)}' for n, field, _ in _fields(dtype))} }}"


def _fields(dtype: np.dtype[Any]) -> list[tuple[str, np.dtype[Any], int]]:
    return [(name, field[0], field[1]) for name, field in (dtype.fields or {}).items()]


def _wgsl_type(field: np.dtype[Any]) -> str:
    scalar = _WGSL_SCALARS[field.base.kind]
    sizes = "x".join(map(str, field.shape))
    return (scalar, f"vec{sizes}<{scalar}>", f"mat{sizes}<{scalar}>")[field.ndim]


def _vertex_format(field: np.dtype[Any]) -> str:
    scalar = f"{_VERTEX_FORMATS[field.base.kind]}{field.base.itemsize * 8}"
    return f"{scalar}x{field.shape[0]}" if field.shape else scalar
