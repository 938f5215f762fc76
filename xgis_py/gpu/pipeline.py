"""The one way to make a render pipeline."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import wgpu

from xgis_py.gpu.shaders import link
from xgis_py.gpu.structs import VertexLayout

DEPTH_FORMAT = "depth32float"


class Binding(Enum):
    """What one entry of a bind group holds."""

    UNIFORM = ("buffer", ("type", "uniform"))
    DYNAMIC_UNIFORM = ("buffer", ("type", "uniform"), ("has_dynamic_offset", True))
    STORAGE = ("buffer", ("type", "read-only-storage"))
    TEXTURE = ("texture", ("sample_type", "float"))
    MULTISAMPLED_TEXTURE = ("texture", ("sample_type", "unfilterable-float"), ("multisampled", True))
    DEPTH_TEXTURE = ("texture", ("sample_type", "depth"))
    MULTISAMPLED_DEPTH_TEXTURE = ("texture", ("sample_type", "depth"), ("multisampled", True))
    SAMPLER = ("sampler", ("type", "filtering"))


class Blend(NamedTuple):
    """The factors by which a fragment and the pixel under it are added. Colours are premultiplied."""

    source: str
    destination: str


OVER = Blend("one", "one-minus-src-alpha")
ADD = Blend("one", "one")
REPLACE = Blend("one", "zero")
KEEP = Blend("zero", "one")


class Depth(NamedTuple):
    compare: str = "always"
    write: bool = False


class TargetLayout(NamedTuple):
    """What a pipeline must know of the attachments that it draws to."""

    formats: tuple[str, ...]
    samples: int = 1
    depth: bool = False
    overdraw: bool = False
    """The target counts fragments: shaders emit 1, and every blend adds."""
    band: int = 1
    """How many times wider and taller than the target the viewport of a `banded` pipeline is."""


@dataclass(frozen=True)
class PipelineSpec:
    """All that varies between pipelines, except the target, which is bound when one is drawn with.

    `shader` is WGSL text, and may import modules. Structs for the `vertices` are declared for it, and so
    are the constants `SAMPLES: u32` and `OVERDRAW: bool`, which describe the target.
    """

    label: str
    shader: str
    vertices: tuple[VertexLayout, ...] = ()
    bindings: tuple[tuple[Binding, ...], ...] = ()
    topology: str = "triangle-list"
    cull: str = "none"
    blend: tuple[Blend, ...] = (OVER,)
    """One for each colour attachment."""
    depth: Depth = Depth()  # noqa: RUF009 (it is immutable)
    entry_points: tuple[str, str] = ("vertex", "fragment")
    constants: tuple[tuple[str, float], ...] = ()
    """Values for the shader's `override` constants."""
    banded: bool = False
    """Its shader divides x and y by the constant `BAND`, and is drawn through a viewport that much larger.

    A software adapter has no guard band of its own. One vertex outside the viewport sends a thousand others
    down a slow clipping path, and every tile has such vertices.
    """

    def variant(self, **constants: float) -> "PipelineSpec":
        """The same pipeline with other values for some `override` constants."""
        return dataclasses.replace(self, constants=tuple(sorted((dict(self.constants) | constants).items())))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.label, self.shader, self.entry_points, self.constants))


def build_pipeline(
    device: wgpu.GPUDevice,
    spec: PipelineSpec,
    target: TargetLayout,
    layouts: Sequence[wgpu.GPUBindGroupLayout],
) -> wgpu.GPURenderPipeline:
    """Compile `spec` for `target`. `Gpu.pipeline` caches the result."""
    locations = itertools.accumulate((len(layout.dtype.names or ()) for layout in spec.vertices), initial=0)
    buffers = list(zip(spec.vertices, locations, strict=False))
    declarations = [
        f"const SAMPLES = {target.samples}u;",
        f"const BAND = {target.band if spec.banded else 1}.0;",
        f"const OVERDRAW = {str(target.overdraw).lower()};",
        *(layout.declaration(location) for layout, location in buffers),
    ]
    module = device.create_shader_module(label=spec.label, code="\n".join([link(spec.shader), *declarations]))
    stage = {"module": module, "constants": dict(spec.constants)}
    blends = (ADD,) if target.overdraw else spec.blend
    depth = {
        "format": DEPTH_FORMAT,
        "depth_compare": spec.depth.compare,
        "depth_write_enabled": spec.depth.write,
    }
    return device.create_render_pipeline(
        label=spec.label,
        layout=device.create_pipeline_layout(bind_group_layouts=layouts),
        vertex=stage
        | {"entry_point": spec.entry_points[0], "buffers": [x.descriptor(at) for x, at in buffers]},
        primitive={"topology": spec.topology, "cull_mode": spec.cull},
        depth_stencil=depth if target.depth else None,
        multisample={"count": target.samples},
        fragment=stage
        | {"entry_point": spec.entry_points[1], "targets": list(map(_color_target, target.formats, blends))},
    )


def build_bind_group_layout(device: wgpu.GPUDevice, bindings: tuple[Binding, ...]) -> wgpu.GPUBindGroupLayout:
    stages = wgpu.ShaderStage.VERTEX | wgpu.ShaderStage.FRAGMENT
    entries = [
        {"binding": index, "visibility": stages, binding.value[0]: dict(binding.value[1:])}
        for index, binding in enumerate(bindings)
    ]
    return device.create_bind_group_layout(entries=entries)


def _color_target(format: str, blend: Blend) -> dict[str, Any]:
    if blend in (REPLACE, KEEP):
        return {"format": format, "write_mask": wgpu.ColorWrite.ALL if blend == REPLACE else 0}
    factors = {"operation": "add", "src_factor": blend.source, "dst_factor": blend.destination}
    return {"format": format, "blend": {"color": factors, "alpha": factors}}
