"""The notebook's canvas, with this test in the place of the browser."""

import asyncio

import pytest

from tests.drawing import area, decode, layer, style
from xgis_py.view import CanvasView


def test_a_notebook_widget_is_sent_frames_and_takes_input(monkeypatch):
    pytest.importorskip("anywidget")
    pytest.importorskip("simplejpeg")
    from rendercanvas.anywidget import RenderCanvas

    async def browse():
        canvas, pictures, clicks = RenderCanvas(), [], []

        def receive(message, buffers):
            pictures.append(decode(buffers[0]))
            canvas._frame_feedback = {"index": message["index"], "timestamp": 0, "localtime": 0}

        async def until(condition):
            while not condition():
                await asyncio.sleep(0.01)

        view = CanvasView(canvas, style([area(-100, -70, 100, 70, id=7)], layer("fill", color="red")), zoom=3)
        view.map.on("click", clicks.append)
        assert "application/vnd.jupyter.widget-view+json" in view._repr_mimebundle_()[0]
        monkeypatch.setattr(canvas, "send", receive)
        canvas._has_visible_views = True
        canvas._rfb_handle_msg(canvas, {"type": "resize", "pwidth": 120, "pheight": 80, "ratio": 2}, [])
        await until(lambda: pictures and pictures[-1][40, 60, 0] > 250)
        for type in ("pointer_down", "pointer_up"):
            canvas._rfb_handle_msg(canvas, {"type": type, "x": 9, "y": 9, "button": 1, "timestamp": 0}, [])
        await until(lambda: clicks)
        assert pictures[-1].shape == (80, 120, 4) and clicks[0].features[0]["id"] == 7
        canvas.close()

    asyncio.run(asyncio.wait_for(browse(), 90))
