"""The built-in chain: style order, groups with scratch targets, and what a frame may create."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.drawing import area, feature, layer, open_map, style
from tests.frame.steps import cover, effect, screen
from tests.makers import picture
from xgis_py.extend import COLOR, DEPTH, TRANSPARENT, Binding, RenderPass, SceneView, TargetSpec
from xgis_py.frame.scene import LAYER_PASSES, Group, arrange
from xgis_py.gpu.device import shared_gpu
from xgis_py.passes import CHAIN

DESIGNED = ["background", "opaque", "oit", "translucent", "points", "labels", "heatmap", "overdraw-compose"]
FEATURES = [area(-30, -30, 30, 30), feature("Point", [0, 0]), feature("LineString", [[-30, 0], [30, 0]])]


def half_clear(kind, id, rgb):
    """A layer that lays `rgb` over the middle of the view, at an opacity of one half."""
    solid, faint = "rgb({}, {}, {})".format(*rgb), "rgba({}, {}, {}, 0.5)".format(*rgb)
    icon = {
        "layout": {"icon-image": "square", "icon-allow-overlap": True},
        "paint": {"icon-color": solid, "icon-opacity": 0.5},
    }
    shape, paint = {
        "fill": ("Polygon", layer("fill", id, color=faint)),
        "faded fill": ("Polygon", layer("fill", id, color=solid, layer_opacity=0.5)),
        "line": ("LineString", layer("line", id, color=faint, width=9)),
        "faded line": ("LineString", layer("line", id, color=solid, width=9, layer_opacity=0.5)),
        "circle": ("Point", layer("circle", id, color=faint, radius=9)),
        "heatmap": ("Point", layer("heatmap", id, color=solid, opacity=0.5)),
        "extrusion": ("Polygon", layer("fill-extrusion", id, color=solid, opacity=0.5)),
        "icon": ("Point", layer("symbol", id) | icon),
    }[kind]
    return paint | {"filter": ["==", "$type", shape]}


KINDS = ["fill", "faded fill", "line", "faded line", "circle", "heatmap", "extrusion", "icon"]
RGB = st.tuples(*[st.sampled_from([0, 255])] * 3)
# Neighbouring translucent extrusions show through each other on purpose.
STACKS = st.lists(st.tuples(st.sampled_from(KINDS), RGB), max_size=6).filter(
    lambda stack: "extrusion,extrusion" not in ",".join(kind for kind, _ in stack)
)


def is_subsequence(some, whole):
    rest = iter(whole)
    return all(it in rest for it in some)


@settings(max_examples=60, deadline=None)
@given(STACKS, st.sampled_from([1, 4]))
def test_any_stack_runs_part_of_the_chain_and_keeps_style_order(stack, samples):
    layers = [half_clear(kind, str(index), rgb) for index, (kind, rgb) in enumerate(stack)]
    unlit = {"light": {"intensity": 0}}
    with open_map(style(FEATURES, layer("background"), *layers) | unlit, (16, 16), samples=samples) as map_:
        map_.add_image("square", np.full((8, 8, 4), 255, np.uint8), sdf=True)
        pixel, frame = map_.render()[8, 8], map_.last_frame
    expected = np.zeros(3)
    for kind, rgb in stack:
        ambient = 0.03 * 255 * (kind == "extrusion")
        expected = (expected + np.minimum(np.add(rgb, ambient), 255)) / 2
    assert pixel[:3] == pytest.approx(expected, abs=3)
    assert frame.passes[:2] == ("background", "opaque")
    assert is_subsequence(frame.passes, DESIGNED)
    assert frame.resolve_owner == (frame.passes[-1] if samples == 4 else None)


class Tinted:
    """A layer that blends one colour over everything, straight or by way of a scratch target."""

    uses_depth = False

    def __init__(self, home, color="vec4f(0.0)", technique=None):
        self.id, self.home, self.color, self.technique = color, home, color, technique

    def draw(self, scope):
        cover(scope, screen(self.color))


@given(st.lists(st.sampled_from(LAYER_PASSES)))
def test_layers_leave_their_own_pass_only_from_the_first_that_is_out_of_order(homes):
    layers = [Tinted(home) for home in homes]
    scene = arrange(layers)
    drawn = [(name, it) for name in LAYER_PASSES for group in getattr(scene, name) for it in group.layers]
    assert [it for _, it in drawn] == layers
    in_order = next(n for n in range(len(homes) + 1) if homes[n:] == sorted(homes[n:], key=DESIGNED.index))
    assert [name for name, _ in drawn] == ["opaque"] * in_order + homes[in_order:]


def at_half(ctx, layers, host, ending):
    scratch = host.scratch("test", ctx.targets.color.size, TargetSpec())
    with ctx.pass_scope("accumulate", target=scratch, clear=TRANSPARENT) as scope:
        for it in layers:
            it.draw(scope)
    with ctx.pass_scope("composite", resolve=ending.resolve) as scope:
        cover(scope, screen("textureLoad(source, pixel, 0) / 2.0", Binding.TEXTURE), host, scratch.views[0])


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(
    ("above", "drawn_by", "owner"),
    [
        ([], "translucent", "translucent"),
        (["points"], "translucent", "points"),
        (["opaque"], "opaque", "opaque"),
    ],
)
def test_a_group_with_a_scratch_target_works_anywhere(samples, above, drawn_by, owner, monkeypatch):
    group = [Tinted("translucent", f"vec4f({rgb}, 1.0)", at_half) for rgb in ("0, 0, 1", "0, 1, 0")]
    scene = arrange([Tinted("opaque", "vec4f(1, 0, 0, 1)"), *group, *map(Tinted, above)])
    if "points" in above:
        scene = SceneView(**vars(scene) | {"points": (Group(uses_depth=True),)})
    monkeypatch.setattr("xgis_py.renderer.arrange", lambda *_: scene)
    with open_map(style([]), samples=samples) as map_:
        assert map_.render()[5, 5] == pytest.approx((128, 128, 0, 255), abs=1)
        assert f"{drawn_by}/composite" in map_.last_frame.scopes
        assert map_.last_frame.resolve_owner == (owner if samples == 4 else None)


@pytest.mark.parametrize("render_pass", CHAIN, ids=lambda it: it.label)
def test_a_pass_is_a_stateless_singleton_in_a_file_of_its_own(render_pass):
    assert isinstance(render_pass, RenderPass)
    assert type(render_pass).__slots__ == ()
    with pytest.raises(AttributeError):
        render_pass.memory = 1
    assert type(render_pass).__module__ == f"xgis_py.passes.{render_pass.label.replace('-', '_')}"


def test_the_chain_has_its_eight_passes_in_order():
    assert [it.label for it in CHAIN] == DESIGNED


@pytest.mark.parametrize("options", [{}, {"samples": 4}, {"debug": "overdraw"}])
def test_a_settled_frame_creates_nothing(options, tmp_path, monkeypatch):
    (tmp_path / "0.png").write_bytes(picture((1, 140, 0, 255)))
    tiles = {"tiles": [f"{tmp_path}/{{z}}.png"], "maxzoom": 0}
    ramp = ["interpolate", ["linear"], ["elevation"], 0, "red", 900, "blue"]
    lights = {"method": "multidirectional", "illumination_direction": [0, 90]}
    kinds = ["fill", "line", "heatmap", "extrusion", "faded line", "circle", "heatmap"]
    everything = style(
        FEATURES,
        layer("raster", source="raster"),
        layer("hillshade", source="raster-dem", **lights),
        layer("color-relief", source="raster-dem", color=ramp),
        layer("fill-extrusion", height=10),
        *(half_clear(kind, str(index), (255, 0, 0)) for index, kind in enumerate(kinds)),
    )
    everything["layers"].insert(-1, layer("symbol") | {"layout": {"text-field": "label"}})
    everything["sources"] |= {kind: {"type": kind, **tiles} for kind in ("raster", "raster-dem")}
    beacon = runpy.run_path(Path(__file__).parents[2] / "playground/passes/beacon.py")["Beacon"]((0, 0))
    device, made = shared_gpu().device, []

    def watch(name):
        create = getattr(device, name)
        monkeypatch.setattr(
            device, name, lambda *args, **kwargs: made.append(name) or create(*args, **kwargs)
        )

    for name in ("buffer", "buffer_with_data", "texture", "bind_group", "render_pipeline", "query_set"):
        watch(f"create_{name}")
    with open_map(everything, **options) as map_:
        map_.add_pass(beacon, "opaque")
        map_.add_pass(effect("fog", "vec4f(texel / 9.0)", DEPTH, COLOR))
        map_.add_pass(effect("turn", "texel.brga"))
        first = map_.render()
        assert {"create_buffer", "create_texture", "create_bind_group"} <= set(made)
        made.clear()
        assert all(np.array_equal(map_.render(), first) for _ in range(12))
        assert made == []
