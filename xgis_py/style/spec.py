"""What the style specification says of each key: its type, default, range and expression inputs."""

from pathlib import Path
from typing import Any

import msgspec


class Field(msgspec.Struct, frozen=True, eq=False):
    """One key of a style. It takes expressions if it has `parameters`, which name their inputs."""

    type: str
    default: Any = None
    minimum: float | None = None
    maximum: float | None = None
    item: "Field | None" = None
    length: int | None = None
    values: tuple[Any, ...] = ()
    required: bool = False
    tokens: bool = False
    transition: bool = False
    interpolated: bool = False
    parameters: tuple[str, ...] = ()


SPEC = msgspec.json.decode(
    Path(__file__).with_name("spec.json").read_bytes(), type=dict[str, dict[str, Field]]
)
"""Fields by group ("$root", "layer", "paint_line", "source_geojson", ...) and then by key."""
