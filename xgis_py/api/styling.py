"""Editing the style, with MapLibre's names and argument order. An edit that is refused changes nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from xgis_py.api.base import guarded
from xgis_py.api.viewing import Viewing
from xgis_py.errors import XgisError
from xgis_py.sources.datasets.capture import capture
from xgis_py.sources.sprites import Image, Stretches
from xgis_py.style.checks.plain import plain
from xgis_py.table.arrays import Bytes
from xgis_py.tiles.content import StyleCopy, StyleLike


class _Stretch(msgspec.Struct, forbid_unknown_fields=True):
    stretch_x: Stretches | None = None
    stretch_y: Stretches | None = None
    content: tuple[float, float, float, float] | None = None
    text_fit_width: str | None = None
    text_fit_height: str | None = None


class Styling(Viewing):
    @property
    @guarded
    def style(self) -> dict[str, Any]:
        """A copy of the style, with its edits. Images, and feature and global state, are not part of it."""
        copy = StyleCopy(self._content.style.to_json())
        copy.base = self._content.base
        return copy

    @property
    def layers(self) -> list[str]:
        """The layers' ids, bottom first."""
        return [layer.id for layer in self._content.style.layers]

    @guarded
    def set_style(self, style: StyleLike, base_url: str | Path | None = None) -> None:
        """Replace the style. The user's camera and added images stay. Feature and global state do not."""
        self._content.set_style(style, base_url)
        self._follow_style_camera()

    @guarded
    def add_source(self, id: str, source: Mapping[str, Any]) -> None:
        """A GeoJSON source's `data` may be anything that `set_data` takes."""
        self._content.style.add_source(id, _with_own_data(source))

    @guarded
    def remove_source(self, id: str) -> None:
        self._content.style.remove_source(id)
        self._content.states.remove(id)

    @guarded
    def get_source(self, id: str) -> dict[str, Any] | None:
        return self._content.style.get_source(id)

    def set_data(self, source: str, data: Any) -> None:
        """Give a GeoJSON source new data, which is copied before this returns.

        That is GeoJSON, a file's path or URL, a data frame, shapely geometry, anything with
        `__geo_interface__`, or longitudes and latitudes. docs/data.md has the forms.
        """
        self._put_data(source, capture(data))  # Frames go on being drawn while the copy is made.

    @guarded
    def _put_data(self, source: str, data: object) -> None:
        self._content.style.set_data(source, data)

    @guarded
    def get_data(self, source: str) -> Any:
        return (self._content.style.get_source(source) or {}).get("data")

    @guarded
    def add_layer(self, layer: Mapping[str, Any], before: str | None = None) -> None:
        """Add a layer on top, or beneath the layer `before`."""
        if isinstance(layer, Mapping) and "source" in layer:
            layer = {**layer, "source": _with_own_data(layer["source"])}
        self._content.style.add_layer(layer, before)

    @guarded
    def remove_layer(self, id: str) -> None:
        self._content.style.remove_layer(id)

    @guarded
    def move_layer(self, id: str, before: str | None = None) -> None:
        self._content.style.move_layer(id, before)

    @guarded
    def get_layer(self, id: str) -> dict[str, Any] | None:
        return self._content.style.get_layer(id)

    @guarded
    def set_paint_property(self, layer: str, name: str, value: Any = None) -> None:
        """None restores the default."""
        self._content.style.set_paint_property(layer, name, value)

    @guarded
    def get_paint_property(self, layer: str, name: str) -> Any:
        return self._content.style.get_paint_property(layer, name)

    @guarded
    def set_layout_property(self, layer: str, name: str, value: Any = None) -> None:
        """None restores the default."""
        self._content.style.set_layout_property(layer, name, value)

    @guarded
    def get_layout_property(self, layer: str, name: str) -> Any:
        return self._content.style.get_layout_property(layer, name)

    @guarded
    def set_filter(self, layer: str, filter: Any = None) -> None:
        self._content.style.set_filter(layer, filter)

    @guarded
    def get_filter(self, layer: str) -> Any:
        return self._content.style.get_filter(layer)

    @guarded
    def set_layer_zoom_range(self, layer: str, minzoom: float | None, maxzoom: float | None) -> None:
        self._content.style.set_layer_zoom_range(layer, minzoom, maxzoom)

    @guarded
    def get_layer_zoom_range(self, layer: str) -> tuple[float | None, float | None]:
        return self._content.style.get_layer_zoom_range(layer)

    @guarded
    def set_light(self, light: Mapping[str, Any]) -> None:
        self._content.style.set_light(light)

    @guarded
    def get_light(self) -> dict[str, Any]:
        return self._content.style.get_light()

    @guarded
    def set_global_state_property(self, name: str, value: Any) -> None:
        self._content.style.set_global_state_property(name, value)
        self._follow_style_projection()

    @guarded
    def get_global_state(self) -> dict[str, Any]:
        return self._content.style.get_global_state()

    def get_global_state_property(self, name: str) -> Any:
        return self.get_global_state().get(name)

    @guarded
    def add_image(
        self, /, name: str, rgba: ArrayLike, pixel_ratio: float = 1, sdf: bool = False, **stretch: Any
    ) -> None:
        """Add or replace a pattern or icon: (height, width, 4) uint8 with straight alpha.

        `stretch` takes `stretch_x`, `stretch_y`, `content`, `text_fit_width` and `text_fit_height`.
        """
        if not isinstance(name, str):
            raise XgisError(f"an image's name is a string, not {type(name).__name__}")
        pixels = np.array(rgba)
        if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 4 or not pixels.size:
            raise XgisError(
                f"image {name!r} must be (height, width, 4) uint8, not {pixels.shape} {pixels.dtype}"
            )
        if not (isinstance(pixel_ratio, int | float | np.number) and 0 < pixel_ratio < np.inf):
            raise XgisError(f"image {name!r}: pixel_ratio must be a number above 0, not {pixel_ratio!r}")
        try:
            traits = msgspec.structs.astuple(msgspec.convert(plain(stretch, name), _Stretch))
        except msgspec.ValidationError as error:
            raise XgisError(
                f"image {name!r}: {error}. It takes {', '.join(_Stretch.__struct_fields__)}"
            ) from None
        self._content.images.put(name, Image(np.ascontiguousarray(pixels), pixel_ratio, sdf, *traits))
        self.redraw()  # A view then reports "idle", as after any edit, even if nothing shows the image.

    @guarded
    def remove_image(self, name: str) -> None:
        if name not in self._content.images:
            self._content.reporter.error(XgisError(f"there is no image {name!r} to remove"))
        self._content.images.put(name, None)

    @guarded
    def get_image(self, name: str) -> Bytes | None:
        """A copy of the pixels of a sprite or an added image."""
        image = self._content.images.get(name)
        return image.rgba.copy() if image else None


def _with_own_data(source: Any) -> Any:
    has_data = isinstance(source, Mapping) and source.get("type") == "geojson" and "data" in source
    return {**source, "data": capture(source["data"])} if has_data else source
