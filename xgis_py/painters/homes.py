"""Which pass a style layer belongs to."""

from xgis_py.style.layer import Layer

_BY_TYPE = {"circle": "points", "symbol": "labels", "heatmap": "heatmap"}


def home_of(layer: Layer, zoom: float) -> str:
    """The pass that draws it, when style order allows."""
    if layer.type == "fill-extrusion":
        return "opaque" if layer.paint["fill-extrusion-opacity"].at(zoom) >= 1 else "oit"
    opacity = layer.paint.get(f"{layer.type}-layer-opacity")
    return "translucent" if opacity and opacity.at(zoom) < 1 else _BY_TYPE.get(layer.type, "opaque")
