"""The host: it keeps all that outlives a frame, has the painters fill the stage, and runs the loop."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import wgpu

from xgis_py.errors import XgisError
from xgis_py.frame.context import FrameContext, FrameTargets
from xgis_py.frame.loop import RenderLoop, Then
from xgis_py.frame.overdraw import COUNT_FORMAT
from xgis_py.frame.scene import TRANSPARENT, arrange
from xgis_py.frame.tally import Tally
from xgis_py.geo.camera import Camera, Piece
from xgis_py.geo.tile import TileID
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.pipeline import Binding
from xgis_py.gpu.readback import Readback, Reading
from xgis_py.gpu.target import RenderTarget, TargetSpec
from xgis_py.live import is_live
from xgis_py.painters.background import clearing_color
from xgis_py.painters.homes import home_of
from xgis_py.painters.labels.painter import LabelPainter
from xgis_py.painters.studio import Studio
from xgis_py.passes import CHAIN
from xgis_py.style.transitions import Transitions
from xgis_py.tiles.background import Background
from xgis_py.tiles.content import Content
from xgis_py.tiles.gaps import Gaps
from xgis_py.tiles.jobs import Workers

_IDLE_FRAMES = 8
"""Frames after which a target or bind group that nobody has asked for is let go."""
_JOBS_AT_ONCE = 32
"""For a piece, whose labels are those of the whole picture: their tiles are not all held at one time."""


@dataclass(frozen=True)
class FrameReport:
    """What a frame did."""

    passes: tuple[str, ...]
    resolve_owner: str | None
    scopes: tuple[str, ...]
    """The GPU render passes that the passes opened."""
    timings: dict[str, float]
    """The CPU's milliseconds to `load` (fetch and lay out), `paint` (fill tables), and record each pass."""
    gpu_timings: Mapping[str, float]
    """The GPU's milliseconds for each pass, fetched at the first look. Empty if the adapter has none."""
    draw_calls: int
    draws: int
    """Pieces of geometry. One call draws a layer's pieces in all tiles."""
    primitives: int
    absent_tiles: dict[str, tuple[TileID, ...]]
    """By source, the tiles in view that it was asked for and has no data for."""


class Renderer:
    def __init__(self, gpu: Gpu, content: Content) -> None:
        self.gpu, self.content = gpu, content
        self.loop = RenderLoop(gpu, CHAIN)
        self.last_frame: FrameReport | None = None
        self.readback = Readback(gpu)
        self.background: Background | None = None
        """Runs the jobs of a view's frames."""
        self.workers, self._transitions, self._gaps = Workers(), Transitions(), Gaps(content)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._is_sound = False
        self._studio = Studio(self.gpu, self.content)
        self._kept: dict[Hashable, tuple[Any, int]] = {}
        self._frame, self._is_sound = 0, True

    @property
    def labels(self) -> LabelPainter:
        return self._studio.labels

    @property
    def is_animating(self) -> bool:
        """Whether the last frame that had a time caught a transition or a fade under way."""
        return self._transitions.running or self._studio.stage.is_fading

    def draw(
        self,
        camera: Camera,
        samples: int = 1,
        debug: str | None = None,
        tally: Tally | None = None,
        now: float | None = None,
        then: Then | None = None,
    ) -> FrameTargets:
        """Submit one frame, which the targets hold until the next. Only a view's does not wait for data.

        With `now`, a time in seconds, paint transitions and label fades show as far as they have got.
        """
        # Ctrl-C or a failure of the GPU can leave a table half written. What is drawn next must not show it.
        if not self._is_sound:
            self._start_afresh()
        self._is_sound = False
        if not is_live():
            self.content.fetcher.patience.start_picture()
        try:
            targets = self._draw(camera, samples, debug, tally, now, then)
        except XgisError:
            self._is_sound = True
            raise
        finally:
            self.content.fetcher.patience.end_picture()
        self._is_sound = True
        return targets

    def _draw(
        self,
        camera: Camera,
        samples: int,
        debug: str | None,
        tally: Tally | None,
        now: float | None,
        then: Then | None,
    ) -> FrameTargets:
        started, studio, stage = time.perf_counter(), self._studio, self._studio.stage
        overdraw, self.labels.debug = debug == "overdraw", debug
        studio.meshes.may_crop = not overdraw
        targets = self._targets(camera.pixels, samples, overdraw)
        layers = self.content.style.shown_at(camera.zoom)
        if now is not None:
            layers = self._transitions.apply(self.content.style, layers, camera.zoom, now)
        clear = clearing_color(layers, camera)
        layers = layers[1:] if clear else layers
        if overdraw:
            layers = tuple(layer for layer in layers if home_of(layer, camera.zoom) == "opaque")
        studio.assign(layers)
        stage.start_frame()
        stage.now, stage.is_fading = now, False
        try:
            self._load(camera)
            absent = self._gaps.survey(studio.sources, camera)
            loaded = time.perf_counter()
            ordered = studio.paint(camera)
            painted = time.perf_counter()
            scene = arrange(ordered, clear if clear and not overdraw else TRANSPARENT, overdraw)
            if tally:
                scene = tally.instrument(scene, lambda: stage.primitives)
            passes, owner, scopes, pass_ms, gpu_ms, targets = self.loop.run(
                scene, targets, self, camera, then
            )
        finally:
            self._end_frame()
        timings = {"load": (loaded - started) * 1e3, "paint": (painted - loaded) * 1e3} | pass_ms
        counts = stage.draw_calls, stage.draws, stage.primitives
        self.last_frame = FrameReport(passes, owner, scopes, timings, gpu_ms, *counts, absent)
        return targets

    def read(
        self, camera: Camera, samples: int, debug: str | None, after: Reading | None, now: float | None = None
    ) -> Reading:
        """Draw a frame without waiting for the GPU. The one that it comes `after` can be read meanwhile."""
        readings = []

        def copy(frame: FrameContext) -> None:
            if after:
                after.wait()
            # The copy goes with the frame: a software adapter would hold up a second submission until then.
            readings.append(self.readback.rows(frame.targets.output.texture, frame.encoder))

        self.draw(camera, samples, debug, now=now, then=copy)
        return readings[0]

    def place_labels(self, camera: Camera, now: float | None = None) -> None:
        """As a frame of any size would, by drawing one pixel of it."""
        self.draw(camera.cut(Piece(0, 0, 1, 1)), now=now)

    def restart_time(self) -> None:
        """Forget the transitions and fades under way, for a clock that starts afresh."""
        self._transitions = Transitions()
        self.labels.restart_time()

    def scratch(self, name: str, size: tuple[int, int], spec: TargetSpec) -> RenderTarget:
        target: RenderTarget = self.keep((name, size, spec), lambda: RenderTarget(self.gpu, size, spec))
        return target

    def sampling(self, bindings: tuple[Binding, ...], *resources: object) -> wgpu.GPUBindGroup:
        return self.keep((bindings, resources), lambda: self.gpu.bind_group(bindings, *resources))

    def keep(self, key: Hashable, make: Callable[[], Any]) -> Any:
        thing = self._kept[key][0] if key in self._kept else make()
        self._kept[key] = thing, self._frame
        return thing

    def close(self) -> None:
        self.workers.close()

    def _load(self, camera: Camera) -> None:
        """Results can call for more work, as when an absent raster tile calls for its parent."""
        studio = self._studio
        if self.background and is_live():
            self.background.finish()
            self.background.want({**self.content.request(studio.sources), **studio.request(camera)}, camera)
            return
        if self.background:
            self.background.interrupt()
        tried: set[Hashable] = set()
        while True:
            jobs = {key: job for key, job in studio.request(camera).items() if key not in tried}
            if not jobs:
                return
            step, keys = _JOBS_AT_ONCE if camera.piece_of else len(jobs), list(jobs)
            for first in range(0, len(keys), step):
                if first:
                    self.labels.trim()
                    self.content.end_frame()
                    self.content.fetcher.patience.start_picture()
                self.workers.complete({it: jobs[it] for it in keys[first:][:step]}, self.content.reporter)
            tried.update(jobs)

    def _targets(self, size: tuple[int, int], samples: int, overdraw: bool) -> FrameTargets:
        if overdraw:
            counts = self.scratch("counts", size, TargetSpec((COUNT_FORMAT,), depth=True))
            return FrameTargets(counts, self.scratch("output", size, TargetSpec()))
        main = self.scratch("main", size, TargetSpec(samples=samples, depth=True, samplable_depth=True))
        return FrameTargets(main, main)

    def _end_frame(self) -> None:
        self._frame += 1
        self._kept = {key: kept for key, kept in self._kept.items() if self._frame - kept[1] <= _IDLE_FRAMES}
        self._studio.end_frame()
        self.content.end_frame()
