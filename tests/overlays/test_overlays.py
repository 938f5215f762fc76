import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from xgis_py import Map, XgisError
from xgis_py.cli import main

PAPER = {
    "version": 8,
    "sources": {},
    "layers": [{"id": "paper", "type": "background", "paint": {"background-color": "white"}}],
}
LINE = ("LineString", [[-20, 0], [20, 0]])
AREA = ("Polygon", [[[-10, -10], [10, -10], [10, 10], [-10, 10], [-10, -10]]])
POINT = ("Point", [0, 0])
PIN_RED = (229, 56, 59)


def feature(type, coordinates, **properties):
    properties = {name.replace("_", "-"): value for name, value in properties.items()}
    return {
        "type": "Feature",
        "geometry": {"type": type, "coordinates": coordinates},
        "properties": properties,
    }


def drawn(*overlays, **options):
    with Map(PAPER, (200, 200), center=(0, 0), zoom=2, attribution=False, **options) as map_:
        for overlay in overlays:
            map_.add_overlay(overlay)
        return map_.render()[..., :3].astype(int)


def where(pixels, color):
    return np.abs(pixels[..., :3].astype(int) - color).max(axis=2) < 12


@pytest.mark.parametrize("color", ["#f00", "ff0000", "F00", "red", "rgb(255, 0, 0)"])
def test_strokes_take_their_colour_and_width(color):
    assert where(drawn(feature(*LINE, stroke=color, stroke_width="10")), (255, 0, 0))[:, 100].sum() == 10


def test_opacities():
    line, area = (
        feature(*LINE, stroke="000", stroke_opacity=0.5),
        feature(*AREA, fill="00f", fill_opacity=0.2),
    )
    assert drawn(line)[100, 100] == pytest.approx((128, 128, 128), abs=2)
    assert drawn(area)[100, 100] == pytest.approx((204, 204, 255), abs=2)
    assert where(drawn(area), (0, 0, 255)).any()  # The outline follows the fill.


@pytest.mark.parametrize("bad", [None, "", "wide-ish", -3, 1e9, True, [1, 2, 3], {"a": 1}])
def test_bad_values_give_the_defaults(bad):
    names = ("fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-linejoin")
    assert np.array_equal(drawn(feature(*AREA, **dict.fromkeys(names, bad))), drawn(feature(*AREA)))
    names = [f"marker-{it}" for it in ("color", "size", "symbol", "icon", "scale", "offset", "opacity")]
    assert np.array_equal(drawn(feature(*POINT, **dict.fromkeys(names, bad))), drawn(feature(*POINT)))


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_pin_stands_on_its_place(ratio):
    rows, columns = np.nonzero(where(drawn(feature(*POINT), pixel_ratio=ratio), PIN_RED))
    assert (columns.mean() + 0.5) / ratio == pytest.approx(100, abs=0.5)
    assert 95 < rows.max() / ratio < 100
    assert np.median(rows) / ratio < 80  # It is widest at the top.


def test_each_marker_has_its_own_look_and_none_hides_another():
    looks = {"small": "f00", "medium": "0f0", "large": "00f"}
    features = [
        feature("Point", [4 * index, 0], marker_size=size, marker_color=color)
        for index, (size, color) in enumerate(looks.items())
    ]
    pixels = drawn({"type": "FeatureCollection", "features": features})
    tops = [np.nonzero(where(pixels, color))[0].min() for color in 255 * np.eye(3)]
    assert tops[0] > tops[1] > tops[2]
    assert not np.array_equal(*(drawn(feature(*POINT, marker_symbol=it)) for it in ("a", 7)))


def test_markers_stay_above_later_paths():
    assert where(drawn(feature(*POINT), feature(*LINE, stroke_width=150)), PIN_RED).sum() > 200


@pytest.mark.parametrize("bearing", [0, 50])
@pytest.mark.parametrize(
    "places", [[[2, 48], [2.1, 49]], [[178, -17], [-172, -14]], [[-120, 35], [0, 50], [140, 35]], [[9, 45]]]
)
def test_the_fitted_view_shows_every_pin_whole(places, bearing):
    with Map(PAPER, (300, 200), bearing=bearing) as map_:
        map_.add_overlay(feature("MultiPoint", places), fit=True)
        assert where(map_.render(), PIN_RED).sum() == pytest.approx(
            len(places) * where(drawn(feature(*POINT)), PIN_RED).sum(), rel=0.15
        )


def test_the_fit_goes_the_short_way_round_and_takes_in_each_new_overlay():
    with Map(PAPER, (400, 300)) as map_:
        map_.add_overlay(feature("LineString", [[170, 0], [176, 5]]))
        map_.add_overlay(feature("LineString", [[-176, 0], [-170, 5]]))
        west, _, east, _ = map_.bounds
        assert 20 < east - west < 25
        assert abs(map_.camera.center[0]) == pytest.approx(180)


def test_a_lone_place_is_shown_no_closer_than_the_map_has_detail():
    with Map(PAPER) as blank, Map() as world:
        for map_ in (blank, world):
            map_.add_overlay(feature("Point", [9, 45]))
        assert blank.camera.zoom == 15
        assert 3 < world.camera.zoom < 10


def test_a_given_camera_stays_and_removing_restores_the_style():
    with Map(PAPER, (100, 100), center=(5, 5), zoom=3) as map_:
        camera, style = map_.camera, map_.style
        id = map_.add_overlay(feature(*AREA))
        assert (map_.camera, map_.overlays) == (camera, [id])
        with pytest.raises(XgisError, match="already"):
            map_.add_overlay(feature(*LINE), id)
        map_.remove_overlay(id)
        with pytest.raises(XgisError, match="not GeoJSON"):
            map_.add_overlay({"type": "Nothing"})
        assert (map_.style, map_.overlays) == (style, [])


@pytest.mark.parametrize("indent", [None, 2])
def test_a_file_is_read_at_once_and_stays_in_the_style(tmp_path, indent):
    features, path = [feature(*LINE), feature(*AREA)], tmp_path / "overlay.geojson"
    whole = {"type": "FeatureCollection", "features": features}
    text = json.dumps(whole, indent=2) if indent else "\n".join(map(json.dumps, features))
    path.write_text(text, encoding="utf-8-sig")
    with Map(PAPER, (200, 200), center=(0, 0), zoom=2) as map_:
        id = map_.add_overlay(path)
        path.unlink()
        assert np.array_equal(map_.render()[..., :3], drawn(whole))
        assert map_.style["sources"][id]["data"] == whole


def test_columns_style_markers_too():
    columns = {"lon": [-5, 5], "lat": [0, 0], "marker-color": ["00f", None], "marker-scale": [1, np.nan]}
    features = [feature("Point", [-5, 0], marker_color="00f"), feature("Point", [5, 0])]
    assert np.array_equal(drawn(columns), drawn({"type": "FeatureCollection", "features": features}))


def test_the_command_reads_overlays_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "styles").mkdir()
    (tmp_path / "styles/paper.json").write_text(json.dumps(PAPER))
    for name, lon in (("f00", 10), ("00f", 11)):
        line = feature("LineString", [[lon, 50], [lon, 50.1]], stroke=name)
        (tmp_path / f"{name} é.geojson").write_text(json.dumps(line), encoding="utf-8-sig")
    command = ["render", "styles/paper.json", "--size", "200x100", "--overlay", "f00 é.geojson"]
    assert (
        CliRunner().invoke(main, [*command, "--overlay", "00f é.geojson", "--padding", "20"]).exit_code == 0
    )
    pixels = np.array(Image.open("map.png"))
    assert where(pixels, (255, 0, 0))[50, 20]
    assert where(pixels, (0, 0, 255))[50, 180]
    missing = CliRunner().invoke(main, [*command, "--overlay", "none.geojson"])
    assert missing.exit_code == 1
    assert missing.output == f"Error: {tmp_path / 'none.geojson'} is missing or empty\n"
