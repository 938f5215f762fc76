"""What a valid style may have that xgis makes no use of."""

from collections.abc import Iterator, Mapping
from typing import Any

from xgis_py.style.checks.problems import Problem, Problems, suggestion
from xgis_py.style.spec import SPEC

_BOOKKEEPING = ("id", "owner", "created", "modified", "draft", "visibility", "protected", "$schema")
"""Editors write these, and they have no bearing on the picture."""
_TILEJSON = ("tilejson", "tileSize", "fillzoom", "template", "scale")
_NOT_DRAWN = {"terrain": "the ground is drawn flat", "centerAltitude": "the centre is at sea level"}


def unsupported(document: Any) -> list[Problem]:
    problems = Problems()
    for key, value in _items(document):
        if key in _NOT_DRAWN and value:
            problems.warn(key, f"this is not supported, so {_NOT_DRAWN[key]}")
        elif key not in SPEC["$root"] and key not in (*_BOOKKEEPING, "constants"):
            problems.unknown("", key, SPEC["$root"])
        for name, source in _items(value if key == "sources" else None):
            _note_slips(problems, f"sources.{name}", dict(_items(source)))
    return problems.found


def _note_slips(problems: Problems, path: str, source: Mapping[str, Any]) -> None:
    """A tiled source may hold anything that TileJSON does, so only a likely slip is news."""
    if source.get("type") in ("vector", "raster", "raster-dem"):
        fields = SPEC["source_" + source["type"].replace("-", "_")]
        for key in source:
            if key not in fields and key not in _TILEJSON and suggestion(key, fields):
                problems.unknown(path, key, fields)


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    yield from value.items() if isinstance(value, Mapping) else ()
