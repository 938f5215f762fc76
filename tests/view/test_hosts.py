"""Drawing for others: on their device, on their canvas, and on a still picture."""

import time

import numpy as np
import pytest
from rendercanvas.offscreen import RenderCanvas

from tests.drawing import area, layer, open_map, style
from tests.view.screen import difference
from xgis_py import AdapterError, Map, XgisError
from xgis_py.gpu.device import Gpu, shared_gpu
from xgis_py.view import CanvasView, View

LAND = style([area(-100, -70, 100, 70)], layer("fill", color="#c86432"), attribution="Our <b>survey</b>")


def settle(view, draw):
    idle = []
    view.map.on("idle", idle.append)
    while not idle:
        time.sleep(0.002)
        result = draw()
    return result


@pytest.mark.parametrize("format", ["rgba8unorm", "bgra8unorm", "bgra8unorm-srgb"])
def test_drawing_on_the_applications_device(format):
    device = shared_gpu().device.adapter.request_device_sync(required_features=["indirect-first-instance"])
    texture = device.create_texture(size=(64, 40, 1), format=format, usage="RENDER_ATTACHMENT|COPY_SRC")
    with View(LAND, device=device, zoom=3, attribution=False) as view:
        settle(view, lambda: view.draw(texture, pixel_ratio=2))
        data = device.queue.read_texture({"texture": texture}, {"bytes_per_row": 256}, texture.size)
        order = [format.index(it) for it in "rgba"]
        assert (
            difference(np.frombuffer(data, np.uint8).reshape(40, 64, 4)[..., order], view.map.render()) <= 1
        )
        assert view.map.camera.size == (32, 20)
        with pytest.raises(XgisError, match="RENDER_ATTACHMENT"):
            view.draw(device.create_texture(size=(4, 4, 1), format=format, usage="COPY_SRC"))


def test_a_device_that_lacks_the_feature_is_told_which():
    with pytest.raises(AdapterError, match=r"required_features=\['indirect-first-instance'\]"):
        View(LAND, device=shared_gpu().device.adapter.request_device_sync())


def test_any_canvas_shows_a_map_that_outlives_it():
    canvas = RenderCanvas(size=(200, 100), pixel_ratio=1.5)
    with Map(LAND, zoom=3) as map_:
        map_.scale_bar = "imperial"
        view = CanvasView(canvas, map_)
        with pytest.raises(XgisError, match="already in a view"):
            View(map_)
        picture = settle(view, canvas.draw)
        canvas.close()
        assert picture.shape == (150, 300, 4) and difference(picture, map_.render()) <= 1
        map_.fly_to(zoom=5)
        assert map_.camera.zoom == 5


@pytest.mark.parametrize(("software", "given", "samples"), [(True, None, 1), (False, None, 4), (False, 1, 1)])
def test_a_view_multisamples_on_hardware(monkeypatch, software, given, samples):
    monkeypatch.setattr(Gpu, "is_software", software)
    with View(LAND, samples=given) as view:
        assert view.map.samples == samples


@pytest.mark.parametrize(("latitude", "metres"), [(0, 1000), (60, 500)])
@pytest.mark.parametrize("ratio", [1, 3])
def test_the_scale_bar_is_as_long_as_it_says(latitude, metres, ratio):
    with open_map(style([]), size=(300, 100), center=(0, latitude), zoom=13, pixel_ratio=ratio) as map_:
        map_.scale_bar = "metric"
        length = map_.render()[..., 3].any(0).sum() / ratio
        assert length == pytest.approx(metres * map_.camera.pixels_per_metre, abs=1)
