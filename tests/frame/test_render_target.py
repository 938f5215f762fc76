import contextlib
import gc
import weakref

import numpy as np
import pytest

from tests.drawing import BLUE, CLEAR, RED, colors, open_map, style
from tests.frame.steps import Step, cover, screen
from xgis_py import LimitError, XgisError
from xgis_py.extend import COLOR, REPLACE, Binding, Depth, RenderTarget, TargetSpec
from xgis_py.gpu.device import shared_gpu
from xgis_py.gpu.readback import Readback

SAMPLES = pytest.mark.parametrize("samples", [1, 4])
SIZE = (64, 64)
COPY = screen("textureLoad(source, pixel, 0)", Binding.TEXTURE, blend=(REPLACE,))


def shown(prepare, spec=COPY, afterwards=lambda: None):
    """The colours of a frame that samples the view which `prepare(ctx)` returns."""

    def execute(ctx, scene, host):
        view = prepare(ctx)
        with ctx.pass_scope() as scope:
            cover(scope, screen("vec4f(1.0)"))
            cover(scope, spec, host, view)
        afterwards()

    with open_map(style([]), SIZE) as map_:
        map_.add_pass(Step("show", writes=(COLOR,), execute=execute))
        return colors(map_.render())


def cleared(target, clear, index=0):
    def prepare(ctx):
        with ctx.pass_scope(target=target, clear=clear, resolve=True):
            return target.views[index]

    return prepare


@SAMPLES
def test_it_reads_as_zeros_before_its_first_write(samples):
    target = RenderTarget(shared_gpu(), SIZE, TargetSpec(samples=samples))
    assert shown(lambda ctx: target.views[0]) == {CLEAR}


@SAMPLES
def test_each_colour_attachment_is_its_own(samples):
    target = RenderTarget(shared_gpu(), SIZE, TargetSpec(("rgba8unorm", "rgba16float"), samples))
    both = ((1, 0, 0, 1), (0, 0, 1, 1))
    assert [shown(cleared(target, both, index)) for index in (0, 1)] == [{RED}, {BLUE}]


def test_its_depth_can_be_sampled_on_request():
    target = RenderTarget(shared_gpu(), SIZE, TargetSpec(depth=True, samplable_depth=True))

    def prepare(ctx):
        with ctx.pass_scope(target=target, own_depth="clear") as scope:
            scope.encoder.set_scissor_rect(0, 0, 32, 64)
            cover(scope, screen("vec4f(1.0)", depth=Depth(write=True)))
        return target.depth

    depths = screen("vec4f(textureLoad(source, pixel, 0), 0, 0, 1)", Binding.DEPTH_TEXTURE)
    assert shown(prepare, depths) == {RED, (0, 0, 0, 255)}


@SAMPLES
def test_it_can_be_drawn_to_again_while_read_backs_are_in_flight(samples):
    gpu = shared_gpu()
    target, readback, pending = RenderTarget(gpu, SIZE, TargetSpec(samples=samples)), Readback(gpu), []
    for red in range(4):
        shown(cleared(target, (red / 255, 0, 0, 1)))
        pending.append(readback.rows(target.texture))
    target.destroy()
    for red, waiting in enumerate(pending):
        with waiting as rows:
            assert colors(np.array(rows)) == {(red, 0, 0, 255)}


def test_rows_keep_their_buffer_after_an_interrupt():
    reading = Readback(shared_gpu()).rows(RenderTarget(shared_gpu(), SIZE).texture)
    buffer = weakref.ref(reading._buffer)
    with contextlib.suppress(KeyboardInterrupt), reading as rows:
        strip = rows[8:].view(np.uint32)
        raise KeyboardInterrupt
    del reading, rows
    gc.collect()
    assert buffer() is not None and not strip.any()


def test_destroying_it_spares_recorded_work_and_may_be_repeated():
    target = RenderTarget(shared_gpu(), SIZE)
    assert shown(cleared(target, (1, 0, 0, 1)), afterwards=target.destroy) == {RED}
    target.destroy()
    with pytest.raises(XgisError, match="destroyed"):
        shown(cleared(target, (1, 0, 0, 1)))


@pytest.mark.parametrize(("size", "error"), [((0, 4), XgisError), ((4, 1 << 20), LimitError)])
def test_an_impossible_size_is_refused(size, error):
    with pytest.raises(error, match=f"{size[0]}x{size[1]}"):
        RenderTarget(shared_gpu(), size)
