"""A style whose tiles come from a test's server."""

from tests.makers import box, mvt, picture, polygon

SEA = mvt({"water": [polygon(box(0, 0, 4096, 4096))]})
QUARTERS = [f"/1/{x}/{y}" for x in (0, 1) for y in (0, 1)]
TILES = {"vector": SEA, "raster": picture((0, 0, 0, 255)), "raster-dem": picture((1, 140, 0, 255))}


def served(url, kind="vector", source_layers=("water",), **source):
    """At zoom 1, round (0, 0), it shows the four QUARTERS."""
    if kind == "vector":
        layers = [{"id": it, "type": "fill", "source": "s", "source-layer": it} for it in source_layers]
    else:
        layers = [{"id": "it", "type": "raster" if kind == "raster" else "hillshade", "source": "s"}]
    source = {"type": kind, "tiles": [url if "{z}" in url else url + "/{z}/{x}/{y}"], **source}
    return {"version": 8, "sources": {"s": source}, "layers": layers}
