"""Everything that a render pass of one's own is written with. docs/passes.md is the guide."""

from xgis_py.frame.context import FrameContext, Scope
from xgis_py.frame.pass_host import PassHost
from xgis_py.frame.render_pass import COLOR, DEPTH, OUTPUT, RenderPass
from xgis_py.frame.scene import TRANSPARENT, SceneView
from xgis_py.frame.topo_sort import topo_sort
from xgis_py.gpu.pipeline import ADD, KEEP, OVER, REPLACE, Binding, Blend, Depth, PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.gpu.target import RenderTarget, TargetSpec

__all__ = [
    "ADD",
    "COLOR",
    "DEPTH",
    "KEEP",
    "OUTPUT",
    "OVER",
    "REPLACE",
    "TRANSPARENT",
    "Binding",
    "Blend",
    "Depth",
    "FrameContext",
    "PassHost",
    "PipelineSpec",
    "RenderPass",
    "RenderTarget",
    "SceneView",
    "Scope",
    "TargetSpec",
    "VertexLayout",
    "topo_sort",
]
