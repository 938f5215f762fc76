"""The layer types that are drawn from meshes: one file for each, saying what is particular to it."""

from xgis_py.painters.kinds.circle import Circle
from xgis_py.painters.kinds.extrusion import Extrusion
from xgis_py.painters.kinds.fill import Fill
from xgis_py.painters.kinds.heatmap import Heatmap
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.kinds.line import Line

KINDS: dict[str, type[MeshLayer]] = {
    "fill": Fill,
    "line": Line,
    "circle": Circle,
    "fill-extrusion": Extrusion,
    "heatmap": Heatmap,
}
