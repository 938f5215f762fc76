"""The buffers that all painters share, and the tables that they fill for each frame.

Geometry stays on the GPU from frame to frame. A frame adds one block of paint values for each layer, and
one row of the draw table for each piece of geometry, and sends them in a single upload. Drawing a layer
then takes the same few calls however many tiles it has.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from xgis_py.frame.context import Scope
from xgis_py.frame.scene import Technique
from xgis_py.geo.camera import Camera
from xgis_py.geo.projections.surface import Surface
from xgis_py.geo.tile import TileID
from xgis_py.gpu.arena import Arena
from xgis_py.gpu.atlas import Atlas
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.direct import bind, multi_draw, set_indices, set_vertices
from xgis_py.gpu.pipeline import Binding, PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.painters.curving import curve_values, curved
from xgis_py.table.arrays import Floats, Words
from xgis_py.table.geometry import EXTENT

FRAME = np.dtype(
    [
        ("ground_to_clip", "f4", (4, 4)),
        ("pixel_to_ground", "f4", (3, 4)),
        ("center_digits", "f4", (2, 4)),  # the centre in pixels at the whole zoom, in base 256
        ("size", "f4", 2),  # logical pixels
        ("pixels", "f4", 2),
        ("screen_right", "f4", 2),  # as a direction on the ground
        ("atlas_size", "f4", 2),
        ("whole_pixels", "f4", 2),  # of the picture that this frame may be a piece of
        ("origin", "f4", 2),  # this frame's corner in those
        ("pixel_ratio", "f4"),
        ("distance", "f4"),
        ("magnification", "f4"),  # of the whole zoom below
        ("pixels_per_metre", "f4"),
    ]
)
DRAW = VertexLayout(
    "Draw",
    np.dtype(
        [
            ("place", "f4", 4),  # the tile's corner, ground pixels per tile unit, levels above the camera's
            ("bounds", "f4", 4),
            ("first_cell", "u4"),
        ]
    ),
    per_instance=True,
)
SHARED_BINDINGS = (
    (Binding.UNIFORM, Binding.STORAGE, Binding.TEXTURE, Binding.SAMPLER, Binding.UNIFORM),
    (Binding.DYNAMIC_UNIFORM,),
)
BLOCK_BYTES = 256
_COMMAND_BYTES = 20
_NUDGE = 1 / 256
"""Device pixels: the smallest step that rasterisers tell apart."""


class Batch(NamedTuple):
    """Rows of the draw table that go through one pipeline with one block of paint values."""

    spec: PipelineSpec
    block: int
    first: int
    count: int  # type: ignore[assignment]
    textures: wgpu.GPUBindGroup | None = None


@dataclass(slots=True)
class Drawable:
    """A layer's batches. It is the frame's SceneLayer."""

    id: str
    stage: "Stage"
    batches: Sequence[Batch]
    home: str = "opaque"
    uses_depth: bool = False
    technique: Technique | None = None

    def draw(self, scope: Scope) -> None:
        self.stage.draw(scope, self.batches)


class Stage:
    """One map's geometry, per-feature paint, atlas and frame tables."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.geometry = Arena(gpu, "geometry", wgpu.BufferUsage.VERTEX | wgpu.BufferUsage.INDEX)
        self.cells = Arena(gpu, "per-feature paint", wgpu.BufferUsage.STORAGE)
        self.atlas = Atlas(gpu)
        self._tables = self._make_tables(1 << 17)
        self._bound: tuple[Any, ...] = ()
        self._surface: Surface | None = None
        self._curve = gpu.device.create_buffer(
            label="curve", size=BLOCK_BYTES, usage=wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST
        )
        self.now: float | None = None
        """The frame's time in seconds. None for a still picture, which shows how every fade ends."""
        self.is_fading = False
        """A painter sets this to ask for another frame."""
        self.start_frame()

    def start_frame(self) -> None:
        self.atlas.start_frame()
        self._blocks: list[bytes | Floats] = []
        self._draws: list[Words] = []
        self._commands: list[Words] = []
        self._rows = 0
        self.draw_calls = self.draws = self.primitives = 0

    def add_block(self, block: bytes) -> int:
        """Returns the offset to put in a Batch. The frame's own values take the first block."""
        self._blocks.append(block)
        return len(self._blocks) * BLOCK_BYTES

    def add_blocks(self, blocks: Sequence[Floats]) -> int:
        """Returns the offset of the first. They are not copied until the upload."""
        first = (len(self._blocks) + 1) * BLOCK_BYTES
        self._blocks += blocks
        return first

    def add_draws(self, placements: Floats, pieces: NDArray[Any]) -> int:
        """Add a row for each of `placements`, and return the first's number.

        A piece is an index count, a first index, a base vertex and a first cell.
        """
        first, count = self._rows, len(pieces)
        draws, commands = np.empty((count, 9), np.uint32), np.ones((count, 5), np.uint32)
        draws[:, :8], draws[:, 8] = placements.view(np.uint32), pieces[:, 3]
        commands[:, 0], commands[:, 2:4], commands[:, 4] = (
            pieces[:, 0],
            pieces[:, 1:3],
            np.arange(first, first + count),
        )
        self._draws.append(draws)
        self._commands.append(commands)
        self._rows += count
        return first

    def add_instances(self, first_index: int, runs: Sequence[tuple[int, int]]) -> int:
        """Add a row for each run of quads, a count and a first, that are instances in the geometry.

        Their pipeline reads no `Draw`. Returns the first row's number.
        """
        commands = [(6, count, first_index, 0, first) for count, first in runs]
        self._draws.append(np.zeros((len(runs), 9), np.uint32))
        self._commands.append(np.array(commands, np.uint32))
        self._rows += len(runs)
        return self._rows - len(runs)

    def upload(self, camera: Camera) -> None:
        """Send the frame's tables to the GPU. Call it after painting and before drawing."""
        atlas = self.atlas.upload()
        frame = _frame_values(camera, atlas.texture.size[:2]).tobytes().ljust(BLOCK_BYTES, b"\0")
        data = b"".join([frame, *self._blocks, *self._draws, *self._commands])  # type: ignore[list-item]
        self._draws_at = (len(self._blocks) + 1) * BLOCK_BYTES
        self._commands_at = self._draws_at + self._rows * DRAW.dtype.itemsize
        commands = np.concatenate([np.zeros((1, 5), np.int64), *self._commands])
        self._indices_before = (commands[:, 0] * commands[:, 1]).cumsum().tolist()
        if self._tables.size < len(data):
            self._tables = self._make_tables(2 * len(data))
        self.gpu.queue.write_buffer(self._tables, 0, data)
        self._surface = camera.surface
        if camera.surface:
            self.gpu.queue.write_buffer(self._curve, 0, curve_values(camera.surface).tobytes())
        cells = self.cells.buffer, self.cells.reach
        if self._bound != (bound := (self._tables, cells, atlas)):
            self._bound, block = bound, (self._tables, BLOCK_BYTES)
            shared = block, cells, atlas, self.gpu.sampler(), (self._curve, BLOCK_BYTES)
            self._shared = self.gpu.bind_group(SHARED_BINDINGS[0], *shared)
            self._paint = self.gpu.bind_group(SHARED_BINDINGS[1], block)

    def draw(self, scope: Scope, batches: Sequence[Batch]) -> None:
        encoder = scope.encoder
        if scope.bound is not self:
            self._bind(scope)
        if surface := self._surface:
            way = surface.shader, surface.sides
            batches = [it._replace(spec=spec) for it in batches for spec in curved(it.spec, *way)]
        for spec, block, first, count, textures in batches:
            hairlines = spec.topology == "line-list"
            if hairlines and scope.layout.overdraw:
                continue  # they only smooth an edge, and would count its pixels twice
            scope.use(spec)
            bind(encoder, 1, self._paint, block)
            if textures:
                bind(encoder, 2, textures)
            multi_draw(encoder, self._tables, self._commands_at + first * _COMMAND_BYTES, count)
            indices = self._indices_before[first + count] - self._indices_before[first]
            self.primitives += indices // (2 if hairlines else 3)
            self.draws += count
            self.draw_calls += 1

    def cover(self, scope: Scope, spec: PipelineSpec, block: int, textures: wgpu.GPUBindGroup) -> None:
        """Draw one triangle over the whole target, for a shader that imports shared/screen."""
        if scope.bound is not self:
            self._bind(scope)
        scope.use(spec)
        bind(scope.encoder, 1, self._paint, block)
        bind(scope.encoder, 2, textures)
        scope.encoder.draw(3)
        self.draw_calls += 1

    def _make_tables(self, size: int) -> wgpu.GPUBuffer:
        usage = wgpu.BufferUsage
        usage = usage.UNIFORM | usage.VERTEX | usage.INDIRECT | usage.COPY_DST
        return self.gpu.device.create_buffer(label="tables", size=size, usage=usage)

    def _bind(self, scope: Scope) -> None:
        scope.bound, encoder = self, scope.encoder
        bind(encoder, 0, self._shared)
        set_vertices(encoder, 0, self.geometry.buffer, range(self.geometry.reach))
        set_vertices(encoder, 1, self._tables, range(self._draws_at, self._tables.size))
        set_indices(encoder, self.geometry.buffer, self.geometry.reach)


class Places:
    """Where some tiles lie. One that stands in for a descendant is clipped to it: `areas` has those."""

    def __init__(self, tiles: Sequence[TileID], areas: Sequence[TileID]) -> None:
        own, clips = (np.array(it, np.float64).reshape(-1, 3) for it in (tiles, areas))
        side, clip_side = 0.5 ** own[:, :1], 0.5 ** clips[:, :1]
        corners = clips[:, 1:] * clip_side, (clips[:, 1:] + 1) * clip_side
        self._in_world = np.concatenate([own[:, 1:] * side, side / EXTENT, own[:, :1], *corners], 1)

    def seen_by(self, camera: Camera) -> Floats:
        """(tiles, 8): `place` and `bounds` for their rows. A shared border is the same to the last bit."""
        (x, y), size = camera.world_center, camera.world_size
        origin, scale = (x, y, 0, math.floor(camera.zoom), x, y, x, y), (size, size, size, -1, *[size] * 4)
        return np.asarray((self._in_world - origin) * scale, np.float32)


def _frame_values(camera: Camera, atlas_size: tuple[int, int]) -> NDArray[Any]:
    magnification = 2 ** (camera.zoom % 1)
    steps = camera.size[0] / camera.pixels[0], camera.size[1] / camera.pixels[1], 1
    columns = zip(*camera.screen_to_ground.tolist(), steps, strict=True)
    pixel_to_ground = [(x * step, y * step, w * step, 0) for x, y, w, step in columns]
    centers = (center * camera.world_size / magnification for center in camera.world_center)
    digits = [
        (center // 256**3, center // 256**2 % 256, center // 256 % 256, center % 256) for center in centers
    ]
    right = math.cos(math.radians(camera.bearing)), math.sin(math.radians(camera.bearing))
    origin = camera.piece_of[1][:2] if camera.piece_of else (0, 0)
    sizes = (camera.size, camera.pixels, right, atlas_size, camera.whole.pixels, origin)
    scales = (camera.pixel_ratio, camera.distance, magnification, camera.pixels_per_metre)
    # An edge that runs exactly through pixel centres should claim the row above it, as it does in WebGL.
    nudge = 2 * _NUDGE / camera.pixels[1]
    to_clip = [(x, y - w * nudge, z, w) for x, y, z, w in zip(*camera.clip_rows, strict=True)]
    return np.array((to_clip, pixel_to_ground, digits, *sizes, *scales), FRAME)
