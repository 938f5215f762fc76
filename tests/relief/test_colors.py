"""Relief layers give the colours that their definitions do, on land whose slope and height are known."""

import math

import numpy as np
import pytest

TEXEL = 40_075_016.686 / 2**15 / 64
RED_AND_BLUE = {"hillshade-highlight-color": "red", "hillshade-shadow-color": "blue"}
METHODS = ["standard", "basic", "combined", "igor", "multidirectional"]


def hillside(land, degrees, facing):
    """A plane that falls towards the compass direction `facing`."""
    south, east = np.mgrid[:64, :64] * TEXEL
    downhill = east * math.sin(math.radians(facing)) - south * math.cos(math.radians(facing))
    return land.source(4000 - downhill * math.tan(math.radians(degrees)), encoding="terrarium")


def shade(land, source, view=None, **paint):
    paint = {f"hillshade-{name.replace('_', '-')}": value for name, value in paint.items()}
    return land.render(source, "hillshade", RED_AND_BLUE | paint, **view or {})[16, 16]


def color_at(land, metres, colors, encoding="mapbox", **paint):
    source = land.source(np.full((64, 64), metres), encoding=encoding)
    return land.render(source, "color-relief", {"color-relief-color": colors} | paint)[16, 16]


@pytest.mark.parametrize(("facing", "altitude"), [(70, 30), (250, 50), (160, 10), (160, 80)])
def test_basic_follows_the_cosine_law(land, facing, altitude):
    slope, sun, turn = map(math.radians, (35, altitude, facing - 70))
    cosine = math.sin(sun) * math.cos(slope) + math.cos(sun) * math.sin(slope) * math.cos(turn)
    light = 255 * (2 * max(cosine, 0) - 1)
    source = hillside(land, 35, facing)
    found = shade(land, source, method="basic", illumination_direction=70, illumination_altitude=altitude)
    assert found == pytest.approx((max(light, 0), 0, max(-light, 0), abs(light)), abs=2)


@pytest.mark.parametrize("method", METHODS)
def test_land_that_faces_the_light_is_lit(land, method):
    towards, away = (
        shade(land, hillside(land, 50, facing), method=method, illumination_direction=300)
        for facing in (300, 120)
    )
    assert towards[0] > towards[2] + 50
    assert away[2] > away[0] + 50


@pytest.mark.parametrize("method", ["standard", "combined", "igor"])
def test_level_land_is_left_clear(land, method):
    assert not shade(land, hillside(land, 0, 0), method=method).any()


def test_exaggeration_deepens_the_shade_without_a_jump(land):
    source = hillside(land, 30, 100)
    alphas = [shade(land, source, exaggeration=it)[3] for it in (0, 0.2, 0.49, 0.4999, 0.5, 0.51, 1)]
    assert alphas == sorted(alphas)
    assert alphas[0] == 0 < alphas[1] < alphas[2] > alphas[5] - 6
    assert alphas[6] > alphas[5] + 30


def test_expressions_that_stray_out_of_range_do_no_harm(land):
    source = hillside(land, 30, 100)
    assert shade(land, source, exaggeration=["+", 1, 1]) == pytest.approx(shade(land, source, exaggeration=1))
    assert not shade(land, source, illumination_direction=["literal", []]).any()
    unreachable = ["interpolate", ["linear"], ["elevation"], 1e20, "red", 1e30, "blue"]
    assert color_at(land, 10, unreachable).tolist() == [255, 0, 0, 255]


def test_the_light_turns_with_the_viewport_unless_anchored_to_the_map(land):
    source, turned = hillside(land, 40, 90), {"bearing": 90}
    north, east = (shade(land, source, illumination_direction=it) for it in (0, 90))
    assert np.abs(north - east).max() > 30
    assert shade(land, source, turned, illumination_direction=0) == pytest.approx(east, abs=1)
    anchored = shade(land, source, turned, illumination_direction=0, illumination_anchor="map")
    assert anchored == pytest.approx(north, abs=1)


def test_many_lights_are_averaged_and_short_lists_repeat_their_last(land):
    source, directions = hillside(land, 45, 200), list(range(0, 360, 30))
    colors = ["red", "lime"] + ["white"] * 10
    alone = [
        shade(land, source, method="basic", illumination_direction=direction, highlight_color=color)
        for direction, color in zip(directions, colors, strict=True)
    ]
    lights = {"illumination_direction": directions, "highlight_color": colors[:3]}
    together = shade(land, source, method="multidirectional", **lights)
    assert together == pytest.approx(np.mean(alone, axis=0), abs=2)
    assert shade(land, source, method="basic", **lights) == pytest.approx(alone[0])


def test_a_slope_looks_alike_at_any_latitude(land):
    east = np.mgrid[:64, :64][1]
    found = []
    for y in (1 << 14, 1 << 13):
        texel = TEXEL / math.cosh(math.pi * (1 - (y + 0.5) / 2**14))
        source = land.source(east * texel, (15, 0, y), encoding="terrarium")
        found.append(shade(land, source, {"at": (15, 0.5, y + 0.5)}))
    assert found[0][3] > 100
    assert found[1] == pytest.approx(found[0], abs=1)


@pytest.mark.parametrize("encoding", ["mapbox", "terrarium", "custom"])
@pytest.mark.parametrize(("metres", "red"), [(-90, 0), (450, 64), (1450, 191), (8000, 255)])
def test_heights_are_decoded_and_coloured(land, encoding, metres, red):
    colors = ["interpolate", ["linear"], ["elevation"], -50, "blue", 1950, "red"]
    assert color_at(land, metres, colors, encoding) == pytest.approx((red, 0, 255 - red, 255), abs=1)


@pytest.mark.parametrize(
    "colors",
    [
        ["step", ["elevation"], "blue", 0, "lime"],
        ["case", ["<", ["elevation"], 0], "blue", "lime"],
        ["interpolate", ["linear"], ["elevation"], -11_000, "blue", -0.01, "blue", 0, "lime", 8848, "lime"],
    ],
)
def test_the_shore_is_at_sea_level_exactly(land, colors):
    assert color_at(land, 0, colors).tolist() == [0, 255, 0, 255]
    assert color_at(land, -0.1, colors).tolist() == [0, 0, 255, 255]


def test_opacity_and_clear_stops(land):
    colors = ["interpolate", ["linear"], ["elevation"], 0, "transparent", 100, "red"]
    found = color_at(land, 50, colors, **{"color-relief-opacity": 0.5})
    assert found == pytest.approx((64, 0, 0, 64), abs=1)


@pytest.mark.parametrize("kind", ["hillshade", "color-relief"])
def test_nearest_resampling_shows_the_texels(land, kind):
    source = land.source(np.random.default_rng(1).uniform(0, 60, (64, 64)))
    ramp = ["interpolate", ["linear"], ["elevation"], 0, "black", 60, "white"]
    paint = {"color-relief-color": ramp} if kind == "color-relief" else {}
    for resampling, flat in (("nearest", True), ("linear", False)):
        texels = land.render(source, kind, paint | {"resampling": resampling}, zoom=15).reshape(4, 8, 4, 8, 4)
        assert (np.ptp(texels, axis=(1, 3)).max() == 0) == flat
        assert np.ptp(texels[..., 0]) > 20
