"""Layers that style each feature by its own simplestyle properties. A bad value gives the default."""

from typing import Any

SHAPE_COLOR = "#2563eb"
MAX_WIDTH = 1000
MAX_SCALE = 10
MAX_OFFSET = 1000

Json = dict[str, Any]


def shape_layers(id: str) -> list[Json]:
    """Areas, then the white edge that lifts a plain path off any map, then paths and areas' outlines."""
    is_plain = ["!", ["any", *(["has", name] for name in ("stroke", "stroke-width", "stroke-opacity"))]]
    layout = {
        "line-cap": _choice("stroke-linecap", "round", "butt", "square"),
        "line-join": _choice("stroke-linejoin", "round", "miter", "bevel"),
    }
    return [
        {
            "id": f"{id}-areas",
            "type": "fill",
            "source": id,
            "filter": _is("Polygon"),
            "paint": {
                "fill-color": _color("fill", "stroke"),
                "fill-opacity": _number("fill-opacity", 0.25, 1),
            },
        },
        {
            "id": f"{id}-edges",
            "type": "line",
            "source": id,
            "filter": ["all", _is("LineString"), is_plain],
            "layout": layout,
            "paint": {"line-color": "#fff", "line-opacity": 0.9, "line-width": 7},
        },
        {
            "id": f"{id}-paths",
            "type": "line",
            "source": id,
            "layout": layout,
            "paint": {
                "line-color": _color("stroke", "fill"),
                "line-opacity": _number("stroke-opacity", 1, 1),
                "line-width": _number("stroke-width", ["case", _is("Polygon"), 2, 4], MAX_WIDTH),
            },
        },
    ]


def marker_layer(id: str, image: Any) -> Json:
    """`image` is the expression for each marker's picture. Markers hide no label, and none hides them."""
    return {
        "id": f"{id}-markers",
        "type": "symbol",
        "source": id,
        "filter": _is("Point"),
        "layout": {
            "icon-image": image,
            "icon-anchor": "bottom",
            "icon-size": _number("marker-scale", 1, MAX_SCALE),
            "icon-offset": ["array", "number", 2, ["get", "marker-offset"], ["literal", [0, 0]]],
            "icon-allow-overlap": True,
            "icon-ignore-placement": True,
        },
        "paint": {"icon-opacity": _number("marker-opacity", 1, 1)},
    }


def _is(geometry: str) -> Any:
    return ["==", ["geometry-type"], geometry]


def _text(name: str) -> Any:
    return ["to-string", ["get", name]]


def _color(*names: str) -> Any:
    """The first of these properties that is a colour, with or without its "#"."""
    spellings = (it for name in names for it in (_text(name), ["concat", "#", ["get", name]]))
    return ["to-color", *spellings, SHAPE_COLOR]


def _number(name: str, default: Any, most: float) -> Any:
    """A number, or its text, from 0 to `most`."""
    number = ["match", _text(name), "", -1, ["to-number", _text(name), -1]]
    value = ["var", "value"]
    return ["let", "value", number, ["case", ["all", [">=", value, 0], ["<=", value, most]], value, default]]


def _choice(name: str, default: str, *others: str) -> Any:
    return ["match", _text(name), *(it for other in others for it in (other, other)), default]
