"""Adding render passes of one's own. `xgis_py.extend` has what they are written with."""

from xgis_py.api.base import MapBase, guarded
from xgis_py.frame.render_pass import RenderPass


class Passes(MapBase):
    @property
    @guarded
    def passes(self) -> tuple[str, ...]:
        """The labels of all passes, in the order in which they run."""
        return tuple(it.label for it in self._renderer.loop.chain.order)

    @guarded
    def add_pass(self, render_pass: RenderPass, after: RenderPass | str | None = None) -> None:
        """Insert a pass just after another, given as itself or by its label. By default it comes last."""
        self._renderer.loop.chain.add(render_pass, None if after is None else _label(after))

    @guarded
    def remove_pass(self, render_pass: RenderPass | str) -> None:
        """Take out a pass that was added, given as itself or by its label."""
        self._renderer.loop.chain.remove(_label(render_pass))


def _label(render_pass: RenderPass | str) -> str:
    return render_pass.label if isinstance(render_pass, RenderPass) else render_pass
