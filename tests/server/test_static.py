import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import numpy as np
import pytest

from tests.makers import picture
from xgis_py import Map
from xgis_py.publish.server.polyline import decode_polyline

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 128, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
STATIC = "/styles/a/static"
POLYLINE, PLACES = "_p~iF~ps|U_ulLnnqC_mqNvxq`@", [(-120.2, 38.5), (-120.95, 40.7), (-126.453, 43.252)]


@pytest.fixture
def server(serve, tmp_path):
    """A white map, with a blue square of 10 pixels in its sprite."""
    (tmp_path / "sprite.png").write_bytes(picture(BLUE, (10, 10)))
    (tmp_path / "sprite.json").write_text(json.dumps({"square": {"x": 0, "y": 0, "width": 10, "height": 10}}))
    layers = [{"id": "paper", "type": "background", "paint": {"background-color": "white"}}]
    return serve({"a": {"version": 8, "sprite": str(tmp_path / "sprite"), "sources": {}, "layers": layers}})


def box_of(pixels, color):
    """Left, top, right and bottom of the pixels of a colour."""
    rows, columns = np.nonzero(np.abs(pixels - color).max(axis=2) < 60)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_centred_picture_is_the_map_at_one_zoom_less(serve, dots):
    served = serve({"a": dots}).get(f"{STATIC}/10.5,-20,4.5@30,45/300x200@2x.png").pixels
    with Map(dots, (300, 200), pixel_ratio=2, center=(10.5, -20), zoom=3.5, bearing=30, pitch=45) as map_:
        assert np.array_equal(served, map_.render())


@pytest.mark.parametrize("view", ["auto", "0,-10,40,10"])
@pytest.mark.parametrize(("padding", "margin"), [("", 20), ("&padding=0.5", 60)])
def test_padding_is_a_share_of_what_is_fitted(server, view, padding, margin):
    area = "path=fill:red|width:0|0,-10|40,-10|40,10|0,10"
    left, top, right, bottom = box_of(server.get(f"{STATIC}/{view}/240x240.png?{area}{padding}").pixels, RED)
    assert (left, 240 - right, top) == pytest.approx((margin, margin, 240 - bottom), abs=1)


def test_every_spelling_of_a_path_draws_the_same(server):
    url, pairs = f"{STATIC}/auto/200x200.png", "|".join(f"{lon},{lat}" for lon, lat in PLACES)
    flipped = "|".join(f"{lat},{lon}" for lon, lat in PLACES)
    expected = server.get(f"{url}?path={pairs}&stroke=red&width=4&fill=green").pixels
    assert {RED, GREEN} <= set(map(tuple, expected.reshape(-1, 4)))
    for answer in (
        server.get(f"{url}?path=stroke:%23f00|width:4|fill:green|{pairs}&stroke=blue&width=9&key=abc"),
        server.get(f"{url}?path=stroke:ff0000|width:4|fill:green|enc:{quote(POLYLINE)}&latlng=1"),
        server.get(f"{url}?path={flipped}&latlng=true&stroke=red&width=4&fill=green"),
        server.get(
            f"{url}?stroke=red", {"path": [flipped], "latlng": True, "width": 4, "fill": "green", "x": {}}
        ),
    ):
        assert np.array_equal(answer.pixels, expected)


@pytest.mark.parametrize("path", ["1,1", "1,1|1,1", "1,1|1,1|1,1|1,1", "1,1|2,2|1,1&fill=red"])
def test_auto_fits_a_path_with_no_extent(server, path):
    assert server.get(f"{STATIC}/auto/50x50.png?path={path}").status == 200


def test_polylines_decode():
    assert decode_polyline(POLYLINE) == pytest.approx(np.array(PLACES))
    assert decode_polyline("").shape == (0, 2)


def test_borders_and_caps(server):
    url = f"{STATIC}/0,0,2/200x100.png?path=-22.5,0|22.5,0&stroke=red&width=10"
    plain, fancy = (server.get(url + it).pixels for it in ("", "&border=blue&borderwidth=3&linecap=square"))
    assert box_of(plain, RED) == (36, 45, 164, 55)
    assert box_of(fancy, BLUE) == pytest.approx((28, 42, 172, 58), abs=1)
    assert tuple(fancy[50, 100]) == RED


def test_raw_places_are_metres(server):
    degrees = server.get(f"{STATIC}/9,0,4/100x100.png?path=0,0|18,0&width=4").pixels
    metres = server.get(f"{STATIC}/raw/1001875.417,0,4/100x100.png?path=0,0|2003750.834,0&width=4").pixels
    assert np.abs(degrees - metres).max() <= 1 < np.ptp(degrees)


def test_a_sprite_marker_stands_on_its_place(server):
    url = f"{STATIC}/0,0,3/100x100.png?marker=0,0|"
    assert box_of(server.get(f"{url}square.svg").pixels, BLUE) == (45, 40, 55, 50)
    assert box_of(server.get(f"{url}square|scale:2|offset:5,-4").pixels, BLUE) == pytest.approx(
        (50, 22, 70, 42), abs=1
    )


def test_an_icon_that_is_a_url_or_a_file_is_a_pin_and_is_never_read(server, upstream, tmp_path):
    url = f"{STATIC}/auto/100x100.png?marker=5,5"
    pin = server.get(url).pixels
    assert box_of(pin, (229, 56, 59, 255))
    for icon in (f"{upstream.url}/0/0/0.png", tmp_path / "sprite.png"):
        assert np.array_equal(server.get(f"{url}|{quote(str(icon))}").pixels, pin)
    assert not upstream.requests


def test_no_picture_shows_anothers_overlay_or_camera(server):
    def check(number):
        color = (number * 10, 0, 0, 255)
        line = f"path=stroke:rgb({color[0]},0,0)|width:20|-9,0|9,0"
        drawn = server.get(f"{STATIC}/0,0,5@{number * 10},{number}/{60 + number}x60.png?{line}").pixels
        assert tuple(drawn[30, 30 + number // 2]) == color
        assert (server.get(f"{STATIC}/0,0,{number + 2}/60x60.png").pixels == WHITE).all()
        assert (server.get(f"/styles/a/5/{number}/16.png").pixels == WHITE).all()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(check, range(18)))


def test_bad_requests_are_refused_without_drawing(server):
    for rest, words in {
        "0,0,1/2049x10.png": "at most 2048",
        "0,0,1/1025x10@2x.png": "at most 2048",
        "0,0,1/0x10.png": "width",
        "0,95,1/10x10.png": "latitude",
        "0,0,99/10x10.png": "zoom",
        "0,0,nan/10x10.png": "numbers",
        "0,0/10x10.png": "the view is",
        "0,10,5,0/10x10.png": "south",
        "auto/10x10.png?path=": "a path or a marker",
        "auto/10x10.png?path=1,2|3": "two numbers",
        "auto/10x10.png?path=enc:_p~i": "polyline",
        "auto/10x10.png?marker=35,139|a": "latlng=1",
    }.items():
        answer = server.get(f"{STATIC}/{rest}")
        assert answer.status == 400, rest
        assert words in answer.body.decode()
    url = f"{STATIC}/auto/10x10.png"
    for body in ("{", "[]", b'{"path": "\xff"}', {"path": {"a": 1}}, {"marker": ["0,0"] * 2001}):
        assert server.get(url, body).status == 400
    assert b"100,000 points" in server.get(url, {"path": "enc:" + "AA" * 100_001}).body
    assert server.get(url, " " * ((1 << 20) + 1)).status == 413
    assert not server.batches


@pytest.mark.parametrize("projection", ["globe", "equal-earth"])
@pytest.mark.parametrize("view", ["auto", "0,40,60,75"])
def test_a_picture_is_fitted_in_the_projection_of_its_style(serve, projection, view):
    layers = [{"id": "paper", "type": "background", "paint": {"background-color": "white"}}]
    server = serve({"a": {"version": 8, "projection": {"type": projection}, "sources": {}, "layers": layers}})
    area = "path=fill:red|width:0|0,40|60,40|60,75|0,75"
    left, top, right, bottom = box_of(server.get(f"{STATIC}/{view}/240x240.png?{area}").pixels, RED)
    assert (left, top, min(left, top)) == pytest.approx((240 - right, 240 - bottom, 20), abs=2)
