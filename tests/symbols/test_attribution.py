"""The sources' credit."""

import pytest
from click.testing import CliRunner

from tests.drawing import decode, layer, style
from tests.symbols.labelled import ink_box
from xgis_py import Map
from xgis_py.cli.render import render
from xgis_py.symbols.attribution import plain_credit

OSM = '<a href="https://www.openstreetmap.org/copyright">&copy; OpenStreetMap contributors</a>'


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([OSM], "© OpenStreetMap contributors"),
        ([OSM, OSM.upper(), "© OpenStreetMap"], "© OpenStreetMap contributors"),
        ([f"© Tiles {OSM}", f"© Hills | {OSM}"], "© Tiles © OpenStreetMap contributors | © Hills"),
        (["A<br>B <script>alert(1)</script>&amp;\n C", "<img src=x>"], "A B & C"),
        (["Esri", "Desrin"], "Esri | Desrin"),
    ],
)
def test_html_is_stripped_and_nothing_is_said_twice(given, expected):
    assert plain_credit(given) == expected


def credited(text=OSM):
    result = style([], layer("fill"), attribution=text)
    result["sources"]["unused"] = result["sources"]["data"] | {"attribution": "Nobody"}
    return result


@pytest.mark.parametrize("ratio", [1, 2])
def test_pictures_have_it_in_the_corner_and_tiles_do_not(ratio):
    with Map(credited(), size=(400, 300), pixel_ratio=ratio) as map_:
        assert map_.attribution == "© OpenStreetMap contributors"
        picture = map_.render()
        left, top, right, bottom = (edge / ratio for edge in ink_box(picture))
        assert left > 200 and top > 275 and (right, bottom) == (400, 300)
        assert ink_box(picture, (40, 40, 40))
        assert not decode(map_.render_tile(0, 0, 0)).any()


def test_a_long_credit_is_wrapped_to_fit():
    with Map(credited(" ".join(f"Survey {n}" for n in range(12))), size=(200, 200)) as map_:
        left, top, _, _ = ink_box(map_.render())
    assert left > 0 and 120 < top < 180


def test_it_can_be_left_out(tmp_path):
    with Map(credited(), attribution=False) as map_:
        assert map_.attribution and not map_.render().any()
    for flags in ([], ["--no-attribution"]):
        CliRunner().invoke(render, ["-o", f"{tmp_path}/{len(flags)}.png", *flags], catch_exceptions=False)
    differ = decode((tmp_path / "0.png").read_bytes()) != decode((tmp_path / "1.png").read_bytes())
    assert differ[-20:, -100:].any() and not differ[:-20].any()
