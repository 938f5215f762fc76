import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.drawing import BLUE, GREEN, RED, area, at, colors, decode, feature, layer, open_map, style
from tests.frame.steps import Step, cover, effect, painting, screen
from xgis_py import AdapterError, CyclicDependencyError, XgisError
from xgis_py.extend import COLOR, DEPTH, OUTPUT, Binding
from xgis_py.passes import CHAIN, OPAQUE

EXAMPLES = Path(__file__).parents[2] / "playground/passes"
SAMPLES = pytest.mark.parametrize("samples", [1, 4])
BUILT_IN = tuple(it.label for it in CHAIN)
DOT, FIELD = (0, 0), (3, 3)
STYLE = style(
    [area(-5, -5, 5, 5), feature("Point", DOT)],
    layer("fill", color="red"),
    layer("circle", color="blue", filter=["==", "$type", "Point"]),
)
BLOCK = style([area(-0.002, -0.002, 0, 0.002)], layer("fill-extrusion", color="blue", height=100))


def seen(map_):
    picture = map_.render()
    return at(map_, picture, DOT), at(map_, picture, FIELD)


@SAMPLES
@pytest.mark.parametrize(
    ("after", "expected", "owner"),
    [
        ("background", (BLUE, RED), "points"),
        (OPAQUE, (BLUE, GREEN), "points"),
        (None, (GREEN, GREEN), "green"),
    ],
)
def test_a_pass_draws_where_it_was_put(samples, after, expected, owner):
    with open_map(STYLE, samples=samples) as map_:
        map_.add_pass(green := painting("green", "vec4f(0.0, 1.0, 0.0, 1.0)"), after)
        assert seen(map_) == expected
        assert map_.last_frame.resolve_owner == (owner if samples == 4 else None)
        map_.remove_pass(green)
        assert (seen(map_), map_.passes) == ((BLUE, RED), BUILT_IN)


@SAMPLES
def test_colour_can_be_sampled_and_redrawn_mid_chain(samples):
    with open_map(STYLE, samples=samples) as map_:
        map_.add_pass(effect("turn", "texel.brga", COLOR, COLOR), "opaque")
        assert seen(map_) == (BLUE, GREEN)


def test_sampled_colour_is_smoothed_as_a_resolve_would():
    with open_map(STYLE, samples=4, bearing=20) as map_:
        plain = map_.render().astype(int)
        map_.add_pass(effect("copy", "vec4f(texel.a, 0.0, 0.0, 1.0)", COLOR, OUTPUT))
        assert len(np.unique(plain[..., 3])) > 3
        assert np.abs(map_.render()[..., 0] - plain[..., 3]).max() <= 1


@SAMPLES
@pytest.mark.parametrize("later", [[], [layer("circle", radius=1)]])
def test_depth_can_be_sampled_mid_chain(samples, later):
    with open_map(BLOCK | {"layers": BLOCK["layers"] + later}, zoom=13, samples=samples) as map_:
        solid = effect("solid", "vec4f(f32(texel < 1.0), f32(texel == 1.0), 0.0, 1.0)", DEPTH, COLOR)
        map_.add_pass(solid, "opaque")
        picture = map_.render()
        assert (at(map_, picture, (-0.001, 0)), at(map_, picture, (0.002, 0))) == (RED, GREEN)


@SAMPLES
@pytest.mark.parametrize("after", [None, "opaque"])
def test_post_effects_follow_one_another_on_the_finished_picture(samples, after):
    with open_map(STYLE, samples=samples) as map_:
        for count, expected in enumerate([(RED, GREEN), (GREEN, BLUE), (BLUE, RED)]):
            map_.add_pass(effect(f"turn {count}", "texel.brga"), after)
            assert seen(map_) == seen(map_) == expected
        map_.add_pass(painting("green", "vec4f(0.0, 1.0, 0.0, 1.0)"))
        map_.remove_pass("turn 0")
        assert seen(map_) == (RED, RED)
        assert colors(decode(map_.render_tile(2, 1, 1, 64))) == {RED}


@SAMPLES
def test_a_post_effect_draws_over_the_picture_so_far(samples):
    with open_map(STYLE, samples=samples) as map_:
        map_.add_pass(effect("dots only", "vec4f(0.0, texel.b, 0.0, texel.b)"))
        assert seen(map_) == (GREEN, RED)


def test_scratch_targets_are_shared_only_under_a_declared_name():
    def write(ctx, scene, host):
        for name in ("shared", "main"):
            with ctx.pass_scope(target=host.scratch(name), clear=(0, 1, 0, 1)):
                pass

    def reader(name):
        def read(ctx, scene, host):
            with ctx.pass_scope() as scope:
                spec = screen("textureLoad(source, pixel, 0)", Binding.TEXTURE)
                cover(scope, spec, host, host.scratch(name).views[0])

        return Step(name, ("shared",), (COLOR,), execute=read)

    with open_map(STYLE) as map_:
        map_.add_pass(Step("write", writes=("shared",), execute=write), "opaque")
        map_.add_pass(reader("main"))
        assert seen(map_) == (BLUE, RED)
        map_.add_pass(reader("shared"))
        assert seen(map_) == (GREEN, GREEN)


def test_a_thing_is_kept_across_frames_but_not_for_a_later_pass_of_the_same_label():
    kept = []
    with open_map(STYLE) as map_:
        for _ in range(2):
            map_.add_pass(
                Step("keeper", execute=lambda ctx, scene, host: kept.append(host.keep("it", object)))
            )
            map_.render()
            map_.render()
            map_.remove_pass("keeper")
    assert kept[0] is kept[1] is not kept[2] is kept[3]


def test_a_pass_is_left_out_when_it_says_so_and_in_overdraw_mode():
    with open_map(STYLE, samples=4) as map_:
        counts = map_.overdraw_counts()
        map_.add_pass(Step("never", (DEPTH,), (COLOR,), should_run=lambda scene: False))
        assert seen(map_) == (BLUE, RED)
        map_.add_pass(painting("white", "vec4f(1.0)"), "opaque")
        map_.add_pass(effect("turn", "texel.brga"))
        assert np.array_equal(map_.overdraw_counts(), counts)
        assert map_.last_frame.passes == ("background", "opaque", "overdraw-compose")


def divide(ctx, scene, host):
    with ctx.pass_scope() as scope:
        cover(scope, screen("vec4f(1.0)"))
        raise ZeroDivisionError


def nest(ctx, scene, host):
    with ctx.pass_scope():
        host.sample(COLOR)


def misspell(ctx, scene, host):
    with ctx.pass_scope() as scope:
        cover(scope, screen("nonsense"))


def leave_unbound(ctx, scene, host):
    with ctx.pass_scope() as scope:
        cover(scope, screen("textureLoad(source, pixel, 0)", Binding.TEXTURE))


@pytest.mark.parametrize(
    ("execute", "error"),
    [
        (divide, ZeroDivisionError),
        (nest, XgisError),
        (misspell, AdapterError),
        (leave_unbound, AdapterError),
    ],
)
def test_a_pass_that_fails_leaves_the_map_usable(execute, error):
    with open_map(STYLE, samples=4) as map_:
        map_.add_pass(Step("faulty", (COLOR,), (COLOR,), execute=execute), "opaque")
        for _ in range(2):
            with pytest.raises(error):
                map_.render()
        map_.remove_pass("faulty")
        assert seen(map_) == (BLUE, RED)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ([Step("opaque")], "already a pass called 'opaque'"),
        ([Step("first")], "already a pass called 'first'"),
        ([Step("x"), "opak"], "no pass 'opak'.*background, opaque"),
        ([Step("x", depends_on=("opak",))], "depends on 'opak'"),
        ([Step("x", reads="color")], "reads must be a tuple"),
        ([Step("x", (OUTPUT,), (COLOR,))], "writes color and uses output"),
        ([Step("")], "label"),
        ([Step], "make an instance"),
        ([object()], "lacks label"),
    ],
)
def test_a_bad_addition_is_refused_and_changes_nothing(arguments, told):
    with open_map(STYLE) as map_:
        map_.add_pass(Step("first"))
        with pytest.raises(XgisError, match=told):
            map_.add_pass(*arguments)
        assert map_.passes == (*BUILT_IN, "first")


def test_waiting_for_a_later_writer_is_a_cycle():
    with open_map(STYLE) as map_:
        with pytest.raises(CyclicDependencyError) as caught:
            map_.add_pass(Step("early", writes=(COLOR,), depends_on=("opaque",)), "background")
        assert (caught.value.cycle, map_.passes) == (("early", "opaque"), BUILT_IN)


@pytest.mark.parametrize(("label", "told"), [("points", "built in"), ("x", "no pass"), ("a", "'b' depends")])
def test_a_bad_removal_is_refused(label, told):
    with open_map(STYLE) as map_:
        map_.add_pass(Step("a"))
        map_.add_pass(Step("b", depends_on=("a",)))
        with pytest.raises(XgisError, match=told):
            map_.remove_pass(label)


@SAMPLES
def test_the_beacon_stands_on_its_place_and_among_the_buildings(samples):
    beacon = runpy.run_path(EXAMPLES / "beacon.py")["Beacon"]((0, 0))
    with open_map(BLOCK, (200, 200), zoom=15, samples=samples, fov=1) as map_:
        map_.add_pass(beacon, "opaque")
        picture = map_.render()
        # The pyramid is 160 m wide, and rises through the block's 100 m roof 53 m west of its middle.
        reds = [at(map_, picture, (metres / 111_195, 0))[0] > 100 for metres in (-60, -45, 75, 85)]
        assert reds == [False, True, True, False]


@SAMPLES
def test_the_tilt_shift_blurs_all_but_the_middle(samples):
    stripe = style([area(-1, -80, 1, 80)], layer("fill", color="red"))
    with open_map(stripe, samples=samples) as map_:
        sharp = map_.render()
        map_.add_pass(runpy.run_path(EXAMPLES / "tilt_shift.py")["TiltShift"]())
        blurred = map_.render()
    assert np.array_equal(blurred[32], sharp[32])
    assert np.count_nonzero(blurred[2, :, 3]) > np.count_nonzero(sharp[2, :, 3]) + 6


@pytest.mark.parametrize("name", ["beacon", "tilt_shift"])
def test_the_examples_run_as_scripts(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(EXAMPLES / f"{name}.py", run_name="__main__")
    assert len(colors(np.array(Image.open(f"{name}.png").convert("RGBA"))[::8, ::8])) > 2
