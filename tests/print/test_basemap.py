"""A basemap lies exactly under a matplotlib plot."""

import io

import numpy as np
import pytest

import xgis_py
from tests.drawing import decode, feature, layer, style
from xgis_py import XgisError

Figure = pytest.importorskip("matplotlib.figure").Figure
pyproj = pytest.importorskip("pyproj")

SPOT, REGION = (3.1, 49.6), (1, 47.5, 4, 50.2)
WORD = {"id": "word", "type": "symbol", "source": "data", "layout": {"text-field": "HHH", "text-size": 40}}
DOT = style(
    [feature("Point", SPOT)], layer("background", color="white"), layer("circle", radius=6, color="red")
)


def axes_round(crs, bounds=REGION):
    ax = Figure((4, 3)).add_subplot()
    forward = pyproj.Transformer.from_crs(4326, crs, always_xy=True)
    west, south, east, north = forward.transform_bounds(*bounds)
    ax.set(xlim=(west, east), ylim=(south, north))
    ax.set_aspect("auto" if bounds == REGION else "equal")
    ax.set_axis_off()
    return ax, forward.transform(*SPOT)


def saved(ax, dpi=100):
    ax.figure.savefig(file := io.BytesIO(), format="png", dpi=dpi)
    return decode(file.getvalue())


@pytest.mark.parametrize("dpi", [96, 240])
@pytest.mark.parametrize(
    ("crs", "bounds"),
    [
        *((it, REGION) for it in (3857, 4326, 2154, 32633)),
        (4326, (-180, -90, 180, 90)),
        (4326, (-90, -20, 90, 80)),
    ],
)
def test_a_place_on_the_map_is_where_the_axes_have_it(crs, bounds, dpi):
    ax, spot = axes_round(crs, bounds)
    limits = ax.axis()
    xgis_py.add_basemap(ax, DOT, crs=None if crs == 3857 else crs)
    ink = 1 - saved(ax, dpi)[::-1, :, 1] / 255
    found = (np.indices(ink.shape) * ink).sum((1, 2))[::-1] / ink.sum() + 0.5
    assert found == pytest.approx(ax.transData.transform(spot) * dpi / ax.figure.dpi, abs=0.3)
    # It is drawn at this resolution, and not enlarged: the dot's soft edge is still about a pixel wide.
    radius = np.sqrt(ink.sum() / np.pi)
    assert radius == pytest.approx(6 * dpi / 96 - 0.5, rel=0.05)
    assert ((ink > 0.1) & (ink < 0.9)).sum() < 1.5 * 2 * np.pi * radius
    assert ax.axis() == limits


@pytest.mark.parametrize(("labels", "shown"), [("above", True), ("below", False), (None, False)])
def test_labels_can_lie_over_the_plot(labels, shown):
    ax, _ = axes_round(3857)
    cover = ax.axvspan(*ax.get_xlim(), color="yellow")
    xgis_py.add_basemap(ax, DOT | {"layers": [*DOT["layers"], WORD]}, labels=labels)
    assert (saved(ax)[..., 0] < 50).any() == shown
    cover.remove()
    assert (saved(ax)[..., 0] < 50).any() == bool(labels)


def test_the_credit_stays_text_and_vector_files_get_a_fine_image():
    ax, _ = axes_round(3857)
    credited = style([], *DOT["layers"], attribution=r"<a href='x'>$\nonsense$ &copy; Us</a>")
    basemap = xgis_py.add_basemap(ax, credited)
    assert basemap.credit.get_text() == r"$\nonsense$ © Us"
    ax.figure.savefig(file := io.BytesIO(), format="pdf", dpi=300)
    height = int(file.getvalue().partition(b"/Height ")[2].split()[0])
    assert height == pytest.approx(ax.get_position().height * 3 * 300, abs=1)


@pytest.mark.parametrize(
    ("limits", "crs", "cause"),
    [
        ((0, 1, 0, 1), None, "empty"),
        ((1, 4, 47, 50), None, "degrees"),
        ((1e5, 4e5, 6e6, 5e6), None, "inverted"),
        ((-4e6, 4e6, -4e6, 4e6), 3413, "stretch"),
        ((1e5, 4e5, 5e6, 6e6), 4326, "nowhere"),
        ((1, 4, 47, 50), "the moon", "crs"),
    ],
)
def test_axes_that_cannot_take_a_map_say_why(limits, crs, cause):
    ax = Figure().add_subplot()
    ax.axis(limits)
    with pytest.raises(XgisError, match=cause):
        xgis_py.add_basemap(ax, DOT, crs=crs)
    assert not ax.artists
