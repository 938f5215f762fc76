"""Any mix of the optional passes draws what the layers would, laid over one another in style order."""

import functools
import itertools

import numpy as np
import pytest
import wgpu

from tests.drawing import area, feature, layer, open_map, style
from tests.effects.town import difference


def only(kind):
    return ["==", ["geometry-type"], kind]


FEATURES = [area(-4, -3, 3, 4), feature("LineString", [[-5, -4], [5, 3]]), feature("Point", [0.3, 0.2])]
GROUND = layer("background", color="#ddb")
LAYERS = {
    "oit": layer("fill-extrusion", filter=only("Polygon"), color="red", height=200_000, opacity=0.6),
    "translucent": layer("line", filter=only("LineString"), color="blue", width=12, layer_opacity=0.6),
    "points": layer("circle", filter=only("Point"), color="lime", radius=13, opacity=0.6),
    "labels": layer("symbol", filter=only("Point")) | {"layout": {"icon-image": "square"}},
    "heatmap": layer("heatmap", filter=only("Point"), radius=30, opacity=0.5),
}
SUBSETS = [chosen for size in range(6) for chosen in itertools.combinations(LAYERS, size)]


def open_with(layers, samples):
    map_ = open_map(style(FEATURES, *layers), pitch=30, samples=samples)
    map_.add_image("square", np.full((10, 10, 4), (255, 0, 255, 160), np.uint8))
    return map_


@functools.cache
def alone(name, samples):
    with open_with([LAYERS[name]], samples) as map_:
        picture = map_.render()
    assert picture[32, 32, 3] > 100
    return picture


@pytest.fixture
def resolves(monkeypatch):
    """The labels of the GPU render passes that resolve a target."""
    found, begin = [], wgpu.backends.wgpu_native._api.GPUCommandEncoder.begin_render_pass

    def watched(encoder, **options):
        found.extend(options["label"] for it in options["color_attachments"] if it["resolve_target"])
        return begin(encoder, **options)

    monkeypatch.setattr(wgpu.backends.wgpu_native._api.GPUCommandEncoder, "begin_render_pass", watched)
    return found


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("step", [1, -1], ids=["in order", "reversed"])
@pytest.mark.parametrize("names", SUBSETS, ids="+".join)
def test_every_subset_of_passes(names, step, samples, resolves, caplog):
    names = names[::step]
    expected = np.full((64, 64, 3), (0xDD, 0xDD, 0xBB), float)
    for name in names:
        alpha = alone(name, samples)[..., 3:] / 255
        expected += (alone(name, samples)[..., :3] - expected) * alpha
    resolves.clear()
    with open_with([GROUND, *(LAYERS[name] for name in names)], samples) as map_:
        picture, frame = map_.render(), map_.last_frame

    errors = difference(picture[..., :3], expected)
    # Blending resolved pictures is not exact where two edges share a pixel.
    assert (errors > 3).sum() <= (0 if samples == 1 else 8)
    assert frame.passes == ("background", "opaque", *(names if step == 1 else names[-1:]))
    assert [label.partition("/")[0] for label in resolves] == [frame.passes[-1]] * (samples == 4)
    assert frame.resolve_owner == (frame.passes[-1] if samples == 4 else None)
    assert not caplog.records
