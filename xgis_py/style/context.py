"""What an expression is evaluated against, and the results that layers share."""

from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, Any

from xgis_py.live import make_way
from xgis_py.style.expression.batch import Batch
from xgis_py.style.expression.node import READS_ZOOM, Node
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.column import Column

if TYPE_CHECKING:  # importing it loads numba, which checking a style does not need
    from xgis_py.table.features import FeatureTable


class Context:
    """A zoom and the rows to evaluate: the features of `table`, or the samples of `ramp`, or one row.

    `states` is feature state, by the id as JavaScript prints it. `images` answers the `image`
    operator, and `supports_script` answers `is-supported-script` (always true without it). `ramp`
    is the input of `heatmap-density`, `line-progress` and `elevation`. Results are remembered, so
    make a new context when any of these changes.
    """

    def __init__(
        self,
        zoom: float = 0.0,
        table: "FeatureTable | None" = None,
        *,
        states: Mapping[str, Mapping[str, Any]] | None = None,
        images: Container[str] = (),
        ramp: Doubles | None = None,
        accumulated: Column | None = None,
        supports_script: Callable[[str], bool] | None = None,
    ) -> None:
        self.zoom = zoom
        self.table = table
        self.states = states
        self.images = images
        self.ramp = ramp
        self.accumulated = accumulated
        self.supports_script = supports_script
        self.count = len(table) if table is not None else 1 if ramp is None else len(ramp)
        self._selection: tuple[Context, Ints] | None = None
        self._at_any_zoom: dict[Node, Batch] = {}
        self._at_this_zoom: dict[Node, Batch] = {}

    def select(self, rows: Ints) -> "Context":
        """A context of just these rows. Its `table` is still the whole one."""
        selected = self._copy()
        whole, outer = self._selection or (self, None)
        selected._selection = whole, rows if outer is None else outer[rows]
        selected._at_any_zoom = {}
        selected.count = len(rows)
        return selected

    def at_zoom(self, zoom: float) -> "Context":
        """The same rows at another zoom, sharing every result that does not depend on it."""
        if zoom == self.zoom:
            return self
        moved = self._copy()
        moved.zoom = zoom
        return moved

    def evaluate(self, node: Node) -> Batch:
        make_way()
        if node.constant is not None:
            return node.constant
        known = self._at_this_zoom if node.reads & READS_ZOOM else self._at_any_zoom
        result = known.get(node)
        if result is None:
            if self._selection is None or node.args or node.reads & READS_ZOOM:
                result = node.run(node, self)
            else:  # inputs are read once, for the whole table
                whole, rows = self._selection
                result = whole.evaluate(node).take(rows)
            known[node] = result
        return result

    def _copy(self) -> "Context":
        twin = object.__new__(Context)
        twin.__dict__.update(self.__dict__)
        twin._at_this_zoom = {}
        return twin
