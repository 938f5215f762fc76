"""The styles on offer: their ids, and what clients are told about them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xgis_py.errors import XgisError
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import MAX_LATITUDE
from xgis_py.publish.tile_map import TileMap
from xgis_py.sources.source import TiledSource
from xgis_py.sources.urls import is_remote, redact, split_query

_WORLD = (-180, -round(MAX_LATITUDE, 4), 180, round(MAX_LATITUDE, 4))


def name_styles(arguments: Sequence[str]) -> dict[str, str | None]:
    """Each is `ID=STYLE`, or a style named after its file, or after its folder if that is style.json."""
    styles: dict[str, str | None] = {}
    for argument in arguments:
        if (named := re.fullmatch(r"([^=/\\:]+)=(.+)", argument)) and not Path(argument).exists():
            id, style = named.groups()
        else:
            path = Path(split_query(argument)[0]).absolute()
            id, style = path.parent.name if path.stem == "style" else path.stem, argument
            if is_remote(argument) and not re.fullmatch(r"[a-z]{1,15}([-_][a-z]{1,15})*([-_]?v?\d\d?)?", id):
                id = "style"  # Clients see the id, and this part of the URL may be a token.
        if id in styles or not id.strip("."):
            raise XgisError(f"{redact(style)} cannot have the id {id!r}: give it another, as ID=STYLE")
        styles[id] = style
    return styles or {"world": None}


def describe(id: str, map_: TileMap) -> dict[str, Any]:
    """The style's TileJSON, but for `tiles`. It has nothing of the style's own URLs."""
    style, sources = map_.style, map_.opened.values()
    extents = [it.spec["bounds"] for it in sources if isinstance(it, TiledSource) and "bounds" in it.spec]
    # The smallest source is most likely what the map is about.
    views = [framing.fitted(Camera((1024, 768)), extent) for extent in (_WORLD, *extents)]
    view = max(views, key=lambda camera: camera.zoom)
    center, zoom = (
        (style["center"][:2], style.get("zoom", 0)) if "center" in style else (view.center, view.zoom)
    )
    return {
        "tilejson": "2.0.0",
        "id": id,
        "name": map_.name or id,
        "attribution": map_.credits(),
        "minzoom": 0,
        "maxzoom": 22,
        "bounds": _WORLD,
        "center": [*center, min(max(round(zoom), 0), 22)],
        "format": "png",
        "type": "baselayer",
    }
