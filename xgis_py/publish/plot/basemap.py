"""`add_basemap`, and the artist that draws a map whenever matplotlib draws its figure."""

import math
import textwrap
import weakref
from typing import Any, NamedTuple

import numpy as np

from xgis_py.data.layers import first_label
from xgis_py.errors import XgisError
from xgis_py.export.paper import LOGICAL_DPI
from xgis_py.map import Map
from xgis_py.publish.plot.drape import MOST_STRETCH, Drape, mesh_over
from xgis_py.publish.plot.systems import System, systems_for
from xgis_py.table.arrays import Bytes
from xgis_py.tiles.content import StyleLike

try:
    from matplotlib.artist import Artist
except ModuleNotFoundError as error:
    raise XgisError('add_basemap needs matplotlib: pip install "xgis-py[plot]"') from error

_MAP_ORDER, _LABELS_ORDER, _CREDIT_ORDER = -1, 4.5, 4.6
"""matplotlib has patches at 1, lines at 2, text at 3 and legends at 5."""
_CREDIT_POINTS = 6
_LABELS = ("below", "above", None)


class Basemap(NamedTuple):
    """The artists that were added. Each has `remove`, `set_alpha` and `set_zorder`."""

    map: "MapArtist"
    labels: "MapArtist | None"
    credit: Any


def add_basemap(
    ax: Any,
    style: StyleLike = None,
    *,
    crs: Any = None,
    labels: str | None = "below",
    attribution: bool = True,
    **options: Any,
) -> Basemap:
    """Put a map beneath what is plotted on `ax`. It is drawn anew for each size, resolution and limits.

    Args:
        style: A path, a URL or a dict. None is the built-in world map.
        crs: What the axes are in, in any form that pyproj takes. The default is EPSG:3857.
        labels: "above" puts the style's labels over the plot, and None leaves them out.
        attribution: Whether to write the sources' credit in the corner.
        options: For `Map`, such as `language`, `fonts` and `base_url`.
    """
    if labels not in _LABELS:
        raise XgisError(f'labels is "below", "above" or None, not {labels!r}')
    systems = systems_for(crs)
    _check_limits(ax, guessed=crs is None)
    ground = MapArtist(Map(style, attribution=False, **options), systems, _MAP_ORDER)
    _check_shape(ax, ground)
    credit, above = ground.map.attribution if attribution else "", None
    if labels != "below" and (first := first_label(ground.map._content.style.layers)):
        split = (ids := ground.map.layers).index(first)
        if labels:
            above = MapArtist(Map(style, attribution=False, **options), systems, _LABELS_ORDER)
            ax.add_artist(above.without(ids[:split]))
        ground.without(ids[split:])
    ax.add_artist(ground)
    return Basemap(ground, above, _add_credit(ax, credit) if credit else None)


class MapArtist(Artist):
    """It owns its map, which may be edited until the figure is drawn."""

    def __init__(self, map_: Map, systems: list[System], zorder: float) -> None:
        super().__init__()
        self.map, self.systems = map_, systems
        self.set(zorder=zorder, in_layout=False)
        weakref.finalize(self, map_.close)

    def without(self, layers: list[str]) -> "MapArtist":
        for id in layers:
            self.map.remove_layer(id)
        return self

    def draw(self, renderer: Any) -> None:
        # PDF and SVG count in points, and want their images with more pixels than that.
        magnification = renderer.get_image_magnification()
        if self.get_visible() and (ax := self.axes) and (drape := self.aim(ax, magnification)):
            rgba: Bytes = drape.picture(self.map)
            if (alpha := self.get_alpha()) is not None:
                rgba = (rgba * np.array([1, 1, 1, alpha], np.float32) + 0.5).astype(np.uint8)
            context, corner = renderer.new_gc(), np.round(ax.bbox.min * magnification) / magnification
            context.set_clip_path(self.get_clip_path())
            renderer.draw_image(context, *corner, rgba[::-1])
            context.restore()
        self.stale = False

    def aim(self, ax: Any, magnification: float) -> Drape | None:
        """Point the map at what the axes show. None if that is nowhere on earth."""
        (left, bottom), (right, top) = np.round(ax.bbox.get_points() * magnification).astype(int).tolist()
        mesh = mesh_over(max(right - left, 1), max(top - bottom, 1))
        display = (mesh.reshape(-1, 2) * (1, -1) + (left, top)) / magnification
        points = ax.transData.inverted().transform(display).reshape(mesh.shape)
        ratio = ax.figure.dpi * magnification / LOGICAL_DPI

        def fit(system: System) -> Drape | None:
            return Drape.fit(self.map, system, mesh, points, ratio)

        if len(self.systems) == 1:
            return fit(self.systems[0])
        return fit(min(self.systems, key=lambda it: drape.stretch if (drape := fit(it)) else math.inf))


def _check_limits(ax: Any, guessed: bool) -> None:
    xs, ys = ax.get_xlim(), ax.get_ylim()
    if xs == ys == (0, 1) and not ax.has_data():
        raise XgisError("the axes are empty: plot something or set their limits, and then add the basemap")
    if guessed and max(map(abs, xs)) <= 400 and max(map(abs, ys)) <= 100:
        raise XgisError(
            'the axes seem to be in degrees: pass crs="EPSG:4326", or "EPSG:3857" if they are not'
        )


def _check_shape(ax: Any, artist: MapArtist) -> None:
    """Axes with no aspect get the one that keeps shapes true. Their box changes, but not their limits."""
    if ax.get_aspect() == "auto":
        middle = min(abs(sum(ax.get_ylim()) / 2), 85) if artist.systems[0].in_degrees else 0
        ax.set_aspect(1 / math.cos(math.radians(middle)), adjustable="box")
    ax.apply_aspect()
    drape = artist.aim(ax, 1)
    if not drape or (artist.systems[0].in_degrees and min(map(abs, ax.get_ylim())) > 180):
        raise XgisError("the axes' limits are nowhere on the map: is crs right?")
    if not drape.stretch <= MOST_STRETCH:
        raise XgisError(
            "these axes would mirror the map, or stretch its text and roads out of shape: "
            "plot in EPSG:3857, with an equal aspect and neither axis inverted"
        )


def _add_credit(ax: Any, credit: str) -> Any:
    letters = max(int(ax.bbox.width * 72 / ax.figure.dpi / (0.6 * _CREDIT_POINTS)), 20)
    return ax.annotate(
        textwrap.fill(credit, letters),
        (1, 0),
        (-2, 2),
        xycoords="axes fraction",
        textcoords="offset points",
        ha="right",
        va="bottom",
        color="#282828",
        fontsize=_CREDIT_POINTS,
        bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1.5},
        zorder=_CREDIT_ORDER,
        in_layout=False,
        parse_math=False,
        usetex=False,
    )
