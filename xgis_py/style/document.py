"""A style that can be edited. It is only data: nothing here fetches or resolves a URL."""

import math
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from xgis_py.errors import Reporter, StyleError
from xgis_py.style.checks.layers import read_layer
from xgis_py.style.checks.plain import plain, plain_source
from xgis_py.style.checks.problems import Problems, suggestion
from xgis_py.style.checks.properties import PropertyReader
from xgis_py.style.checks.sources import check_source
from xgis_py.style.checks.values import check_value
from xgis_py.style.compile import compile_filter, compile_property, defaults
from xgis_py.style.expression.values import describe
from xgis_py.style.layer import Layer, ZoomRanges
from xgis_py.style.property import Filter, Property
from xgis_py.style.spec import SPEC
from xgis_py.style.validation import PROPERTY_GROUPS, Reading


class Style:
    """Invalid parts and edits go to `reporter`. If it returns, the part is left out, or the edit not made.

    An edit replaces `layers`, `sources`, `light` and so on rather than changing them, and keeps the
    objects that it did not touch, so identity tells what changed. Getters return copies, except
    that inline GeoJSON is never copied.
    """

    def __init__(self, document: Mapping[str, Any], reporter: Reporter) -> None:
        self._reporter = reporter
        reading = Reading(document)
        self._accept(reading.reader)
        self._root = reading.root
        self._global_state = reading.global_state
        self._json = {layer.id: json for json, layer in reading.layers}
        self._groups = {
            key: reading.reader.group(key, self._root.get(key, {}), key) for key in PROPERTY_GROUPS
        }
        self.sources: Mapping[str, dict[str, Any]] = reading.sources
        self.layers: tuple[Layer, ...] = tuple(layer for _, layer in reading.layers)
        self._ranges = ZoomRanges(())

    @property
    def light(self) -> Mapping[str, Property]:
        return self._groups["light"]

    @property
    def sky(self) -> Mapping[str, Property]:
        return self._groups["sky"]

    @property
    def projection(self) -> Property:
        """Gives a name, or (from, to, share) between two."""
        return self._groups["projection"]["type"]

    def shown_at(self, zoom: float) -> tuple[Layer, ...]:
        """The layers that a camera at `zoom` draws."""
        if self._ranges.layers is not self.layers:
            self._ranges = ZoomRanges(self.layers)
        return self._ranges.shown_at(max(zoom, 0))

    def root(self, key: str, default: Any = None) -> Any:
        """A key of the document other than its sources and layers."""
        return plain(self._root[key], key) if key in self._root else default

    def to_json(self) -> dict[str, Any]:
        sources = {name: self.get_source(name) for name in self.sources}
        layers = [self.get_layer(layer.id) for layer in self.layers]
        return {**{key: self.root(key) for key in self._root}, "sources": sources, "layers": layers}

    # Sources

    def add_source(self, id: str, source: Mapping[str, Any]) -> None:
        reader = self._reader()
        json = self._read_source(reader, id, source)
        if self._accept(reader):
            self.sources = {**self.sources, id: json}

    def remove_source(self, id: str) -> None:
        users = [layer.id for layer in self.layers if layer.source == id]
        if users:
            self._refuse(f"sources.{id}: the layer {describe(users[0])} still uses this source")
        elif self._has_source(id):
            self.sources = {name: source for name, source in self.sources.items() if name != id}

    def set_data(self, source: str, data: Any) -> None:
        if not self._has_source(source):
            return
        if self.sources[source]["type"] == "geojson":
            self.sources = {**self.sources, source: {**self.sources[source], "data": data}}
        else:
            self._refuse(f"sources.{source}: only a GeoJSON source has data to set")

    def get_source(self, id: str) -> dict[str, Any] | None:
        source: dict[str, Any] | None = plain_source(self.sources.get(id), f"sources.{id}")
        if source and "data" in source:
            source["data"] = getattr(source["data"], "__geo_interface__", source["data"])
        return source

    # Layers

    def add_layer(self, layer: Mapping[str, Any], before: str | None = None) -> None:
        """A `source` that is an object is added too, under the layer's id."""
        index = len(self.layers) if before is None else self._index(before)
        if index is None:
            return
        path, reader, sources = f"layers[{index}]", self._reader(), self.sources
        if isinstance(layer, Mapping) and isinstance(layer.get("source"), Mapping):
            name = str(layer.get("id"))
            sources = {**sources, name: self._read_source(reader, name, layer["source"])}
            layer = {**layer, "source": name}
        json = plain(layer, path)
        added = read_layer(reader, path, json, sources)
        if added is not None and added.id in self._json:
            reader.error(path, f"there is already a layer {describe(added.id)}")
        if self._accept(reader) and added is not None:
            self.sources, self._json[added.id] = sources, json
            self.layers = (*self.layers[:index], added, *self.layers[index:])

    def remove_layer(self, id: str) -> None:
        if self._index(id) is not None:
            self.layers = tuple(layer for layer in self.layers if layer.id != id)
            del self._json[id]

    def move_layer(self, id: str, before: str | None = None) -> None:
        """Put a layer just under `before`, or on top."""
        origin = self._index(id)
        target = len(self.layers) if before is None else self._index(before)
        if origin is not None and target is not None:
            layers = list(self.layers)
            layers.insert(target - (target > origin), layers.pop(origin))
            self.layers = tuple(layers)

    def get_layer(self, id: str) -> dict[str, Any] | None:
        json: dict[str, Any] | None = plain(self._json.get(id), "layers")
        return json

    def set_paint_property(self, layer: str, name: str, value: Any) -> None:
        self._set_property(layer, "paint", name, value)

    def set_layout_property(self, layer: str, name: str, value: Any) -> None:
        self._set_property(layer, "layout", name, value)

    def get_paint_property(self, layer: str, name: str) -> Any:
        return self._get(layer, "paint", {}).get(name)

    def get_layout_property(self, layer: str, name: str) -> Any:
        return self._get(layer, "layout", {}).get(name)

    def set_filter(self, layer: str, filter: Any) -> None:
        if (index := self._index(layer)) is None:
            return
        path, reader = f"layers[{index}].filter", self._reader()
        json = plain(filter, path)
        compiled = None if json is None else reader.filter(path, json)
        if self._accept(reader):
            self._edit(index, {"filter": json}, filter=compiled)

    def read_filter(self, filter: Any, path: str) -> Filter | None:
        """A filter that is no part of the style, bound to its global state. None if it is refused."""
        reader = self._reader()
        compiled = reader.filter(path, plain(filter, path))
        return compiled if self._accept(reader) else None

    def get_filter(self, layer: str) -> Any:
        return self._get(layer, "filter")

    def set_layer_zoom_range(self, layer: str, minzoom: float | None, maxzoom: float | None) -> None:
        """An end that is None stays as it is."""
        if (index := self._index(layer)) is None:
            return
        ends = {"minzoom": minzoom, "maxzoom": maxzoom}
        json, problems = {key: plain(end, key) for key, end in ends.items() if end is not None}, Problems()
        for key, end in json.items():
            check_value(problems, f"layers[{index}].{key}", end, SPEC["layer"][key])
        if self._accept(problems):
            merged = self._json[layer] | json
            lowest, highest = merged.get("minzoom", 0), merged.get("maxzoom") or math.inf
            self._edit(index, json, minzoom=float(lowest), maxzoom=float(highest))

    def get_layer_zoom_range(self, layer: str) -> tuple[float | None, float | None]:
        return self._get(layer, "minzoom"), self._get(layer, "maxzoom")

    # The light and the global state

    def set_light(self, light: Mapping[str, Any]) -> None:
        """Change the properties that are named, and keep the others."""
        self._set_group("light", light)

    def set_sky(self, sky: Mapping[str, Any]) -> None:
        """The same for the sky. A style that had none now has one."""
        self._set_group("sky", sky)

    def _set_group(self, key: str, values: Mapping[str, Any]) -> None:
        reader, json = self._reader(), plain(values, key)
        if isinstance(json, dict):
            json = _merged(self._root.get(key, {}), json)
        compiled = reader.group(key, json, key)
        if self._accept(reader):
            self._root[key], self._groups[key] = json, compiled

    def get_light(self) -> dict[str, Any]:
        return dict(self.root("light", {}))

    def set_global_state_property(self, name: str, value: Any) -> None:
        """None goes back to the style's default."""
        json = plain(value, f"state.{name}")
        if json is None and isinstance(declared := self._root.get("state", {}).get(name), dict):
            json = declared.get("default")
        if name in self._global_state and repr(json) == repr(self._global_state[name]):
            return
        self._global_state[name] = json
        self.layers = tuple(self._rebound_layer(layer, name) for layer in self.layers)
        for key, group in self._groups.items():
            self._groups[key] = self._rebound(group, self._root.get(key, {}), key, name)
        for id, source in self.sources.items():
            filtered = source["type"] == "geojson" and "filter" in source
            if filtered and name in compile_filter(source["filter"], self._global_state).globals:
                self.sources = {**self.sources, id: dict(source)}

    def get_global_state(self) -> dict[str, Any]:
        return dict(plain(self._global_state, "state"))

    def _rebound_layer(self, layer: Layer, name: str) -> Layer:
        json, selection = self._json[layer.id], layer.filter
        layout = self._rebound(layer.layout, json.get("layout", {}), f"layout_{layer.type}", name)
        paint = self._rebound(layer.paint, json.get("paint", {}), f"paint_{layer.type}", name)
        if selection is not None and name in selection.globals:
            selection = compile_filter(json["filter"], self._global_state)
        elif layout is layer.layout and paint is layer.paint:
            return layer
        return replace(layer, layout=layout, paint=paint, filter=selection)

    def _rebound(
        self, properties: Mapping[str, Property], json: Mapping[str, Any], group: str, name: str
    ) -> Mapping[str, Property]:
        """`properties`, with those that read the global state `name` compiled again."""
        readers = [key for key in json if key in properties and name in properties[key].globals]
        fresh = {key: compile_property(SPEC[group][key], json[key], self._global_state) for key in readers}
        return MappingProxyType({**properties, **fresh}) if fresh else properties

    # What the edits share

    def _set_property(self, id: str, side: str, name: str, value: Any) -> None:
        if (index := self._index(id)) is None:
            return
        layer, path, reader = self.layers[index], f"layers[{index}].{side}.{name}", self._reader()
        group, json = f"{side}_{layer.type}", plain(value, path)
        if json is None and name.removesuffix("-transition") in SPEC[group]:
            compiled = defaults(group).get(name)
        else:
            compiled = reader.property(path, json, group, name)
        if self._accept(reader):
            properties = getattr(layer, side)
            if compiled is not None:
                properties = MappingProxyType({**properties, name: compiled})
            self._edit(
                index, {side: _merged(self._json[id].get(side, {}), {name: json})}, **{side: properties}
            )

    def _edit(self, index: int, json: dict[str, Any], **parts: Any) -> None:
        layer = self.layers[index]
        edited = _merged(self._json[layer.id], json)
        if repr(edited) != repr(self._json[layer.id]):  # `==` would take true for 1
            self._json[layer.id] = edited
            self.layers = (*self.layers[:index], replace(layer, **parts), *self.layers[index + 1 :])

    def _get(self, layer: str, key: str, default: Any = None) -> Any:
        return default if self._index(layer) is None else plain(self._json[layer].get(key, default), key)

    def _read_source(self, reader: PropertyReader, id: str, source: Any) -> Any:
        path = f"sources.{id}"
        json = plain_source(source, path)
        check_source(reader, path, json)
        if not isinstance(id, str):
            reader.expected("sources", "a string for the id", id)
        elif id in self.sources:
            reader.error(path, "there is already a source with this id")
        return json

    def _index(self, id: str) -> int | None:
        for index, layer in enumerate(self.layers):
            if layer.id == id:
                return index
        self._refuse(f"layers: there is no layer {describe(id)}{suggestion(id, self._json)}")
        return None

    def _has_source(self, id: str) -> bool:
        if id not in self.sources:
            self._refuse(f"sources: there is no source {describe(id)}{suggestion(id, self.sources)}")
        return id in self.sources

    def _reader(self) -> PropertyReader:
        return PropertyReader(self._global_state)

    def _accept(self, problems: Problems) -> bool:
        """Report the problems, and say whether they were only warnings."""
        if problems.errors:
            self._refuse("\n".join(str(each) for each in problems.found if each.severity == "error"))
        for problem in problems.found:
            if problem.severity == "warning":
                self._reporter.warn(str(problem))
        return not problems.errors

    def _refuse(self, message: str) -> None:
        self._reporter.error(StyleError(message))


def _merged(json: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A change to None removes the key."""
    return {key: value for key, value in {**json, **changes}.items() if changes.get(key, True) is not None}
