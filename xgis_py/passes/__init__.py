"""The fixed chain. Each pass is one file that exports one stateless singleton."""

from xgis_py.frame.render_pass import RenderPass
from xgis_py.passes.background import BACKGROUND
from xgis_py.passes.heatmap import HEATMAP
from xgis_py.passes.labels import LABELS
from xgis_py.passes.oit import OIT
from xgis_py.passes.opaque import OPAQUE
from xgis_py.passes.overdraw_compose import OVERDRAW_COMPOSE
from xgis_py.passes.points import POINTS
from xgis_py.passes.translucent import TRANSLUCENT

CHAIN: tuple[RenderPass, ...] = (
    BACKGROUND,
    OPAQUE,
    OIT,
    TRANSLUCENT,
    POINTS,
    LABELS,
    HEATMAP,
    OVERDRAW_COMPOSE,
)
