"""A piece's camera agrees with the whole one, and a picture knows where it lies."""

import numpy as np
import pytest

from xgis_py import Map, XgisError
from xgis_py.geo.camera import Camera, Padding, Piece
from xgis_py.geo.cover import cover

PARIS = (2.34, 48.88)


def epsg_3857(lonlat):
    longitude, latitude = np.radians(lonlat).T
    return 6378137 * np.array([longitude, np.log(np.tan(np.pi / 4 + latitude / 2))]).T


@pytest.mark.parametrize("pitch", [0, 50, 75])
def test_a_piece_sees_what_the_whole_sees_there(pitch):
    whole = Camera((1001, 703), 1.7, PARIS, 13.4, 25, pitch, 10, Padding(40, 0, 0, 90))
    piece = whole.cut(Piece(900, 600, 301, 402))
    places = whole.unproject([(600, 500), (700, 400)])
    in_whole = whole.project(places) * np.divide(whole.pixels, whole.size)
    in_piece = piece.project(places) * np.divide(piece.pixels, piece.size)
    assert in_piece == pytest.approx(in_whole - (900, 600), abs=1e-6)
    assert (piece.pixels, piece.whole) == ((301, 402), whole)
    assert piece.ground_to_clip[2:] == pytest.approx(whole.ground_to_clip[2:])
    assert set(cover(piece)) < set(cover(whole))


@pytest.mark.parametrize("turn", [{}, {"bearing": 33}, {"bearing": -100, "roll": 20}])
def test_transform_takes_pixels_to_their_places(turn):
    with Map(None, (333, 201), pixel_ratio=1.5, center=PARIS, zoom=9, padding=(9, 0, 0, 50), **turn) as m:
        points = np.array([(0, 0), (333, 0), (120, 77)])
        pixels = np.column_stack([points * np.divide(m.camera.pixels, m.camera.size), np.ones(3)])
        found = pixels @ np.reshape(m.transform, (2, 3)).T
        assert found == pytest.approx(epsg_3857(m.unproject(points)), abs=1e-3)


def test_extent_of_the_whole_world():
    with Map(None, (512, 512), center=(0, 0), zoom=0) as m:
        assert m.crs == "EPSG:3857"
        assert m.extent == pytest.approx(np.array([-1, 1, -1, 1]) * 20037508.342789244, abs=1e-6)


@pytest.mark.parametrize(("view", "word"), [({"pitch": 20}, "pitched"), ({"bearing": 180}, "turned")])
def test_no_extent_where_it_would_mislead(view, word):
    with Map(None, **view) as m, pytest.raises(XgisError, match=word):
        _ = m.extent
