"""Drawing a pass's groups, with depth stored and colour resolved where the rules want them."""

from collections.abc import Sequence
from typing import Protocol

from xgis_py.frame.context import FrameContext
from xgis_py.frame.scene import Ending, Group
from xgis_py.gpu.target import RenderTarget, TargetSpec


class ScratchHost(Protocol):
    def scratch(self, name: str, size: tuple[int, int], spec: TargetSpec) -> RenderTarget:
        """A target that is kept from frame to frame, for as long as it is asked for alike."""


def draw_groups(ctx: FrameContext, groups: Sequence[Group], host: ScratchHost) -> None:
    """One sub-pass for each group, or what its technique needs."""
    for index, group in enumerate(groups):
        later = groups[index + 1 :]
        keep_depth = ctx.depth_is_read_later or any(other.uses_depth for other in later)
        ending = Ending(resolve=ctx.must_resolve and not later, keep_depth=keep_depth)
        if group.technique:
            group.technique(ctx, group.layers, host, ending)
        else:
            depth = ctx.next_depth if group.uses_depth else None
            with ctx.pass_scope(str(index), depth=depth, **ending._asdict()) as scope:
                for layer in group.layers:
                    layer.draw(scope)
        ctx.drawn += group.layers
