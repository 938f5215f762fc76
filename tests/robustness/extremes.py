"""Every numeric property of every layer in the village, at values that no map should have."""

from tests.robustness import village
from xgis_py.style.spec import SPEC

ODD = {"tiny": 1e-30, "large": 1e5, "huge": 1e30, "vast": 1e300, "negative": -1e300}
ODD |= {"nan": float("nan"), "infinite": float("inf")}
_SPELLED = {"nan": ["/", 0, 0], "infinite": ["/", 1, 0]}


def extreme_layers():
    """(name, layer). The village's tile must have the properties in ODD."""
    for id in village.LAYERS:
        for side in ("layout", "paint"):
            for name, field in SPEC[f"{side}_{village.layer(id)['type']}"].items():
                for word, value in _values(field):
                    yield f"{id} {name} {word}", village.layer(id, **{side: {name: value}})


def _values(field):
    for word, number in ODD.items():
        if field.type in ("number", "padding"):
            yield word, _SPELLED.get(word, number)
            if "feature" in field.parameters:
                yield f"{word} by feature", ["get", word]
        elif field.item and field.item.type == "number" and word not in _SPELLED:
            yield word, [number] * (field.length or 2)
