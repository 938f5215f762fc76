"""Checking a whole style. Checking compiles it too, so nothing is parsed twice."""

from collections.abc import Mapping
from typing import Any

from xgis_py.errors import StyleError
from xgis_py.style.checks.layers import follow_ref, read_layer
from xgis_py.style.checks.plain import plain, plain_source
from xgis_py.style.checks.problems import Problem
from xgis_py.style.checks.properties import PropertyReader
from xgis_py.style.checks.sources import check_source
from xgis_py.style.checks.values import check_object, check_value
from xgis_py.style.expression.values import describe
from xgis_py.style.layer import Layer
from xgis_py.style.spec import SPEC

__all__ = ["PROPERTY_GROUPS", "Problem", "Reading", "validate"]

PROPERTY_GROUPS = ("light", "sky", "projection")
"""The keys of a style's root that hold properties."""


def validate(document: Any) -> list[Problem]:
    """Everything that is wrong with a style, each with its JSON path."""
    return Reading(document).reader.found


class Reading:
    """The sound parts of a style, as copies, and in `reader` the problems with the rest."""

    def __init__(self, document: Any) -> None:
        self.root: dict[str, Any] = {}
        self.sources: dict[str, dict[str, Any]] = {}
        self.layers: list[tuple[dict[str, Any], Layer]] = []
        self.global_state: dict[str, Any] = {}
        self.reader = reader = PropertyReader(self.global_state)
        if not isinstance(document, Mapping):
            reader.error("", f"a style must be an object, not {type(document).__name__}")
            return
        if document.get("type") in ("FeatureCollection", "Feature") or {"coordinates", "geometries"} & set(
            document
        ):
            reader.error("", "this is GeoJSON, not a style: add it to a map as data, or as an overlay")
            return
        for key in ("version", "sources", "layers"):
            if key not in document:
                reader.error("", f'"{key}" is missing')
        for key in sorted(document, key=lambda key: key != "state"):  # expressions read the state
            if key not in ("sources", "layers"):
                self._read_root(key, document[key])
        self._read_layers(document.get("layers", []), self._read_sources(document.get("sources", {})))

    def _copy(self, value: Any, path: str, copy: Any = plain) -> tuple[Any, bool]:
        """A copy, and whether one could be made."""
        try:
            return copy(value, path), True
        except StyleError as error:
            self.reader.error(path, str(error).removeprefix(f"{path}: "))
            return None, False

    def _read_root(self, key: str, given: Any) -> None:
        reader, before = self.reader, self.reader.errors
        value, _ = self._copy(given, key)
        if value is None:
            return
        if key in PROPERTY_GROUPS:
            reader.group(key, value, key)
        elif key in ("terrain", "transition"):
            check_object(reader, key, value, SPEC[key])
        elif key == "constants":
            reader.error(key, "version 8 has no constants; write each value where it is used")
        elif key == "state":
            for name, entry in value.items() if reader.is_object(key, value) else ():
                self.global_state[name] = entry.get("default") if isinstance(entry, dict) else None
        elif key in SPEC["$root"]:
            check_value(reader, key, value, SPEC["$root"][key])
        if key == "glyphs" and isinstance(value, str):
            for token in ("{fontstack}", "{range}"):
                if token not in value:
                    reader.error(key, f'the URL must contain "{token}"')
        if reader.errors == before:
            self.root[key] = value

    def _read_sources(self, given: Any) -> dict[str, Any]:
        """Keeps the sound sources, and returns them all."""
        declared: dict[str, Any] = {}
        if not isinstance(given, Mapping):
            self.reader.error("sources", f"expected an object, found {type(given).__name__}")
            return declared
        for name, source in given.items():
            path, before = f"sources.{name}", self.reader.errors
            declared[name], copied = self._copy(source, path, plain_source)
            if copied:
                check_source(self.reader, path, declared[name])
            if self.reader.errors == before:
                self.sources[name] = declared[name]
        return declared

    def _read_layers(self, given: Any, declared: Mapping[str, Any]) -> None:
        reader = self.reader
        if not isinstance(given, list | tuple):
            reader.error("layers", f"expected an array, found {type(given).__name__}")
            return
        copies = [self._copy(layer, f"layers[{index}]") for index, layer in enumerate(given)]
        first_use: dict[str, int] = {}
        for index, (json, copied) in enumerate(copies):
            path = f"layers[{index}]"
            if isinstance(json, dict) and "ref" in json:
                json = plain(follow_ref(reader, path, json, [each for each, _ in copies]), path)
                copied = json is not None
            if not copied:
                continue
            layer = read_layer(reader, path, json, declared)
            name = json.get("id") if isinstance(json, dict) else None
            if isinstance(name, str) and first_use.setdefault(name, index) != index:
                reader.error(path, f"the id {describe(name)} is taken by layers[{first_use[name]}]")
            elif layer is not None and (layer.source is None or layer.source in self.sources):
                self.layers.append((json, layer))
