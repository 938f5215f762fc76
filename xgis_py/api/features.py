"""State attached to single features."""

from collections.abc import Mapping
from typing import Any

from xgis_py.api.base import MapBase, guarded
from xgis_py.errors import StyleError
from xgis_py.style.checks.plain import plain

FeatureID = int | str


class Features(MapBase):
    @guarded
    def set_feature_state(
        self, source: str, id: FeatureID, state: Mapping[str, Any], source_layer: str | None = None
    ) -> None:
        """Merge `state` into what `feature-state` expressions see for a feature."""
        if not isinstance(state, Mapping):
            raise StyleError(f"a feature's state is a dict, not {state!r}")
        layer = self._source_layer(source, source_layer)
        self._content.states.update(source, layer, _plain_id(id), plain(state, "state"))

    @guarded
    def get_feature_state(
        self, source: str, id: FeatureID, source_layer: str | None = None
    ) -> dict[str, Any]:
        return self._content.states.get(source, self._source_layer(source, source_layer), _plain_id(id))

    @guarded
    def remove_feature_state(
        self,
        source: str,
        id: FeatureID | None = None,
        key: str | None = None,
        source_layer: str | None = None,
    ) -> None:
        """Remove one key, or all of a feature's state, or that of all features in the source layer."""
        if key is not None and id is None:
            raise StyleError(f"removing the state {key!r} needs a feature's id")
        layer = self._source_layer(source, source_layer)
        self._content.states.remove(source, layer, None if id is None else _plain_id(id), key)

    def _source_layer(self, source: str, source_layer: str | None) -> str:
        kind = self._content.style.sources.get(source, {}).get("type") if isinstance(source, str) else None
        if kind not in ("vector", "geojson"):
            raise StyleError(f"there is no vector or GeoJSON source {source!r}")
        if kind == "vector" and not source_layer:
            raise StyleError(f"features of the vector source {source!r} need a source_layer")
        return source_layer if kind == "vector" and source_layer else ""


def _plain_id(id: object) -> object:
    if not isinstance(id := plain(id, "id"), int | float | str):
        raise StyleError(f"a feature's id is a number or a string, not {id!r}")
    return id
