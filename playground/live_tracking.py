"""Ten thousand things on the move. Another thread replaces their positions sixty times a second."""

import threading

import numpy as np
from rendercanvas.glfw import RenderCanvas, loop

from xgis_py import Map
from xgis_py.view import CanvasView

COUNT = 10_000
HUBS = np.array(
    [(-0.5, 51.5), (2.5, 49), (8.6, 50), (-3.6, 40.5), (12.2, 41.8), (28.7, 41.3), (18, 59.7), (21, 52.2)]
)

random = np.random.default_rng(1)
origins, goals = random.choice(HUBS, (2, COUNT)) + random.normal(0, 0.6, (2, COUNT, 2))
progress, speeds = random.random(COUNT), random.uniform(0.0005, 0.002, COUNT)
done = threading.Event()


def fleet():
    longitudes, latitudes = (origins + (goals - origins) * (progress % 1)[:, None]).T
    return {"lon": longitudes, "lat": latitudes, "speed": speeds * 450_000}


def track():
    while not done.wait(1 / 60):
        progress[:] += speeds
        m.set_data("fleet", fleet())


with Map(center=(11, 49), zoom=3.4) as m:
    m.add(fleet(), "speed", "plasma", before="labels", id="fleet", size=1.5, legend="km/h")
    CanvasView(RenderCanvas(size=(900, 640), title="xgis: live tracking"), m)
    (tracker := threading.Thread(target=track, daemon=True)).start()
    loop.run()
    done.set()
    tracker.join()
