import numpy as np

from xgis_py.geo.tile import TileID
from xgis_py.geometry.line import line_mesh
from xgis_py.table.column import Column
from xgis_py.table.geometry import LINE, Geometry


def test_a_long_line_with_a_wedge_at_every_corner_is_whole():
    count = 10_001
    steps = np.arange(count)
    stairs = np.stack([(steps + 1) // 2, steps // 2], 1) * 100.0
    offsets = np.array([0, 1], np.int32), np.array([0, count], np.int32)
    geometry = Geometry(np.array([LINE], np.uint8), *offsets, stairs, np.zeros((1, 2)))
    words = (Column(np.array([word], object)) for word in ("bevel", "butt"))
    limits = (Column(np.array([limit])) for limit in (2.0, 1.05))
    mesh = line_mesh(geometry, np.zeros(1, np.int32), (TileID(0, 0, 0),) * 2, False, *words, *limits)
    assert len(mesh.vertices) == 4 * ((count - 1) + (count - 2))
    assert (mesh.vertices["position"][-1] == stairs[-1]).all()
