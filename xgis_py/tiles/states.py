"""Feature state: values that a program attaches to features, for paint properties to read."""

from collections.abc import Mapping
from typing import Any

States = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""One source's states: by source layer, then by feature id as text, then by key."""


class FeatureStates:
    """The states of all sources."""

    def __init__(self) -> None:
        self._states: dict[str, dict[str, dict[str, dict[str, Any]]]] = {}
        self._snapshots: dict[str, States] = {}
        self.version = object()
        """Replaced whenever a state may have changed."""

    def snapshot(self, source: str) -> States:
        """A copy that worker threads may read. It stays the same object until a state changes."""
        if source not in self._snapshots:
            self._snapshots[source] = {name: dict(ids) for name, ids in self._states.get(source, {}).items()}
        return self._snapshots[source]

    def get(self, source: str, source_layer: str, id: object) -> dict[str, Any]:
        return dict(self._states.get(source, {}).get(source_layer, {}).get(_text(id), {}))

    def update(self, source: str, source_layer: str, id: object, state: Mapping[str, Any]) -> None:
        merged = self.get(source, source_layer, id) | dict(state)
        self.version = object()
        self._states.setdefault(source, {}).setdefault(source_layer, {})[_text(id)] = merged
        self._snapshots.pop(source, None)

    def remove(
        self, source: str, source_layer: str | None = None, id: object = None, key: str | None = None
    ) -> None:
        """Forget one key, one feature, one source layer or the whole source: as much as is not named."""
        layers, self.version = self._states.get(source, {}), object()
        if source_layer is None:
            layers.clear()
        elif id is None:
            layers.pop(source_layer, None)
        elif state := layers.get(source_layer, {}).pop(_text(id), None):
            kept = {name: value for name, value in state.items() if key not in (None, name)}
            self.update(source, source_layer, id, kept)
        self._snapshots.pop(source, None)


def _text(id: object) -> str:
    """Ids 7, 7.0 and "7" name the same feature."""
    return str(int(id) if isinstance(id, float) and id.is_integer() else id)
