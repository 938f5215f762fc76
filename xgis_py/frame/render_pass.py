"""What a render pass is."""

from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    from xgis_py.frame.context import FrameContext
    from xgis_py.frame.scene import SceneView

COLOR = "color"
"""The main colour target, multisampled or not. In overdraw mode it holds fragment counts."""
DEPTH = "depth"
OUTPUT = "output"
"""The resolved picture."""


@runtime_checkable
class RenderPass(Protocol):
    """A stateless step of the frame. Whatever outlives a frame belongs to the host."""

    @property
    def label(self) -> str:
        """Its name in `last_frame.passes`, in errors and in GPU captures."""

    @property
    def reads(self) -> tuple[str, ...]:
        """The resources that it samples or tests against. A pass that loads depth lists it here."""

    @property
    def writes(self) -> tuple[str, ...]:
        """The resources that it draws to."""

    @property
    def depends_on(self) -> tuple[str, ...]:
        """Labels of passes that must run before it, whatever they read and write."""

    def should_run(self, scene: "SceneView") -> bool:
        """The only guard: `execute` does not check the scene again."""

    def execute(self, ctx: "FrameContext", scene: "SceneView", host: Any) -> None:
        """Record the pass's work, through `ctx.pass_scope`."""
