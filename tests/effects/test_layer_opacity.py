import pytest

from tests.drawing import CLEAR, area, at, colors, draw, feature, layer, open_map, style

LOOP = feature("LineString", [[-4, -4], [4, 4], [4, -4], [-4, 4]])


@pytest.mark.parametrize("samples", [1, 4])
def test_a_line_is_no_darker_where_it_crosses_itself(samples):
    with open_map(style([LOOP], layer("line", width=8, layer_opacity=0.5)), samples=samples) as map_:
        picture = map_.render()
        assert "translucent" in map_.last_frame.passes
        assert at(map_, picture, (0, 0)) == at(map_, picture, (-3, -3))
        assert picture[..., 3].max() == at(map_, picture, (0, 0))[3] == pytest.approx(127.5, abs=1)


def test_neighbouring_layers_fade_one_by_one():
    features = [area(-4, -4, 2, 2), area(-2, -2, 4, 4)]
    layers = (layer("fill", id, layer_opacity=0.5) for id in "ab")
    assert draw(style(features, *layers))[..., 3].max() == pytest.approx(191.5, abs=1)


@pytest.mark.parametrize("kind", ["fill", "line"])
def test_opacity_zero_hides_the_layer_and_one_needs_no_pass(kind):
    with open_map(style([area(-4, -4, 4, 4)], layer(kind, layer_opacity=0))) as map_:
        assert colors(map_.render()) == {CLEAR}
        assert map_.last_frame.draws == 0
        map_.set_paint_property(kind, f"{kind}-layer-opacity", 1)
        assert map_.render().any()
        assert map_.last_frame.passes == ("background", "opaque")
