"""Rogue passes, each of which breaks one rule."""

import numpy as np
import pytest

from tests.drawing import area, feature, layer, open_map, style
from tests.frame.steps import Step, cover, painting, screen
from xgis_py import OwnershipError
from xgis_py.extend import COLOR, DEPTH, OUTPUT, Depth, RenderTarget, SceneView
from xgis_py.frame.context import FrameTargets
from xgis_py.frame.loop import RenderLoop
from xgis_py.gpu.device import shared_gpu
from xgis_py.passes import BACKGROUND, OPAQUE

STYLE = style([area(-5, -5, 5, 5), feature("Point", [0, 0])], layer("fill", color="red"), layer("circle"))
BLACK = (0, 0, 0, 1)


def opening(*scopes):
    def execute(ctx, scene, host):
        for options in scopes:
            with ctx.pass_scope(**options):
                pass

    return execute


def writing_depth(ctx, scene, host):
    with ctx.pass_scope(depth="load") as scope:
        cover(scope, screen("vec4f(1.0)", depth=Depth(write=True)))


def writing_output(ctx, scene, host):
    opening({"target": ctx.targets.output})(ctx, scene, host)


def sampling(resource):
    return lambda ctx, scene, host: host.sample(resource)


LOAD, KEEP, RESOLVE = {"depth": "load"}, {"depth": "load", "keep_depth": True}, {"resolve": True}
ROGUES = [
    # what it is told, samples, after, reads, writes, what it does
    ("clears the main colour.*rule 1", 1, None, (), (COLOR,), opening({"clear": BLACK})),
    ("clears the main colour.*rule 1", 4, "background", (), (COLOR,), opening({"clear": BLACK})),
    ("loads depth that 'points' discarded.*rule 2", 1, None, (), (COLOR,), opening(LOAD)),
    ("loads depth that 'rogue' discarded.*rule 2", 1, None, (DEPTH,), (COLOR,), opening(LOAD, LOAD)),
    ("loads depth that nobody stored.*rule 2", 1, "background", (DEPTH,), (COLOR,), opening(KEEP)),
    ("samples depth that nobody stored.*rule 2", 1, "background", (DEPTH,), (), sampling(DEPTH)),
    ("discards depth that a later.*rule 2", 1, "opaque", (DEPTH,), (COLOR,), opening(LOAD)),
    ("stores depth that no later.*rule 2", 1, None, (DEPTH,), (COLOR,), opening(KEEP)),
    (
        "clears depth that 'opaque' stored.*rule 2",
        1,
        "opaque",
        (DEPTH,),
        (COLOR,),
        opening({"depth": "clear"}),
    ),
    ("leaves unread what 'points' stored.*rule 2", 1, None, (DEPTH,), (), opening()),
    ("not multisampled.*rule 3", 1, None, (), (COLOR,), opening(RESOLVE)),
    ("the resolve owner is 'points'.*rule 3", 4, "opaque", (), (COLOR,), opening(RESOLVE)),
    ("did not resolve.*rule 3", 4, None, (), (COLOR,), opening({})),
    ("after 'rogue' has resolved.*rule 3", 4, None, (), (COLOR,), opening(RESOLVE, {})),
    ("writes color, but does not list it", 1, "opaque", (COLOR,), (), opening({})),
    ("writes color, but does not list it", 4, None, (), (), opening({})),
    ("writes depth, but does not list it", 1, None, (DEPTH,), (COLOR,), writing_depth),
    ("attaches depth, but does not list it", 1, "opaque", (), (COLOR,), opening(KEEP)),
    ("writes output, but does not list it", 4, None, (OUTPUT,), (), writing_output),
    ("samples color, but does not list it", 1, "opaque", (), (), sampling(COLOR)),
]


@pytest.mark.parametrize(("told", "samples", "after", "reads", "writes", "execute"), ROGUES)
def test_a_rogue_pass_is_named_and_the_map_lives_on(told, samples, after, reads, writes, execute):
    with open_map(STYLE, samples=samples) as map_:
        before = map_.render()
        map_.add_pass(Step("rogue", reads, writes, execute=execute), after)
        with pytest.raises(OwnershipError, match=f"pass 'rogue' .*{told}"):
            map_.render()
        map_.remove_pass("rogue")
        assert np.array_equal(map_.render(), before)


@pytest.mark.parametrize(
    ("passes", "told"),
    [
        ([painting("early", "vec4f(1.0)"), BACKGROUND, OPAQUE], "'early' loads .* before background"),
        ([Step("background", (), (COLOR,), (), opening(*[{"clear": BLACK}] * 2))], "a second time"),
    ],
)
def test_colour_is_cleared_first_and_once(passes, told):
    target = RenderTarget(shared_gpu(), (4, 4))
    with pytest.raises(OwnershipError, match=f"{told}.*rule 1"):
        RenderLoop(shared_gpu(), passes).run(SceneView(), FrameTargets(target, target), None, None)
