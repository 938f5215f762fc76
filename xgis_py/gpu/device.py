"""A wgpu device, with the objects that every map on it can share."""

import contextlib
import functools
import os
import sys
import threading
from typing import Any

import wgpu

from xgis_py.errors import AdapterError
from xgis_py.gpu.bindings import extras
from xgis_py.gpu.pipeline import Binding, PipelineSpec, TargetLayout, build_bind_group_layout, build_pipeline

REQUIRED_FEATURES = ("indirect-first-instance",)

# Asking for WebGPU's defaults, rather than for all that this adapter has, keeps us portable.
_PORTABLE_LIMITS = {
    "max-bind-groups": 4,
    "max-color-attachments": 8,
    "max-dynamic-uniform-buffers-per-pipeline-layout": 8,
    "max-inter-stage-shader-variables": 16,
    "max-sampled-textures-per-shader-stage": 16,
    "max-storage-buffers-per-shader-stage": 8,
    "max-uniform-buffer-binding-size": 65536,
    "max-vertex-attributes": 16,
    "max-vertex-buffers": 8,
    "min-uniform-buffer-offset-alignment": 256,
}

GPU_ERRORS = (wgpu.GPUError, wgpu.GPUPipelineError)

_DRIVER_ADVICE = {
    "linux": "Install a Vulkan driver. Without a GPU, the software one will do: "
    "`sudo apt-get install mesa-vulkan-drivers libvulkan1` (Fedora: `dnf install mesa-vulkan-drivers`).",
    "darwin": "xgis needs Metal, which every Mac since macOS 11 has, but some virtual machines lack.",
    "win32": "Install your graphics card's driver, with Direct3D 12 or Vulkan.",
}


class Gpu:
    """A device and its caches. Pipelines cost tens of milliseconds each, so maps share one of these."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        if lacking := [it for it in REQUIRED_FEATURES if it not in device.features]:
            raise AdapterError(
                f"the device lacks {', '.join(lacking)}, which xgis draws its tiles with: "
                f"request it with required_features={list(REQUIRED_FEATURES)}"
            )
        self.device = device
        self.queue = device.queue
        self.info: dict[str, Any] = dict(device.adapter.info)
        self.limits: dict[str, int] = dict(device.limits)
        self._pipelines: dict[tuple[PipelineSpec, TargetLayout], wgpu.GPURenderPipeline] = {}
        self._layouts = functools.cache(functools.partial(build_bind_group_layout, device))
        self._samplers = functools.cache(device.create_sampler)

    @property
    def is_software(self) -> bool:
        return bool(self.info["adapter_type"] == "CPU")

    @property
    def is_lost(self) -> bool:
        """wgpu has no way to ask, but a lost device refuses even the smallest thing."""
        try:
            self.device.create_sampler()
        except wgpu.GPUError as error:
            return "lost" in str(error)
        return False

    def pipeline(self, spec: PipelineSpec, target: TargetLayout) -> wgpu.GPURenderPipeline:
        pipeline = self._pipelines.get((spec, target))
        if pipeline is None:
            layouts = [self._layouts(group) for group in spec.bindings]
            pipeline = self._pipelines[spec, target] = build_pipeline(self.device, spec, target, layouts)
        return pipeline

    def bind_group(self, bindings: tuple[Binding, ...], *resources: Any) -> wgpu.GPUBindGroup:
        """Resources are texture views, samplers, buffers, or (buffer, size) for the start of a buffer."""
        entries = [
            {"binding": index, "resource": {"buffer": it[0], "size": it[1]} if isinstance(it, tuple) else it}
            for index, it in enumerate(resources)
        ]
        return self.device.create_bind_group(layout=self._layouts(bindings), entries=entries)

    def sampler(self, magnify: str = "linear", anisotropy: int = 1) -> wgpu.GPUSampler:
        """It clamps to the edge, and blends mip levels only when anisotropic, which requires that."""
        mipmaps = "linear" if anisotropy > 1 else "nearest"
        return self._samplers(
            mag_filter=magnify, min_filter="linear", mipmap_filter=mipmaps, max_anisotropy=anisotropy
        )


def gpu_failure(error: Exception, gpu: Gpu | None = None) -> AdapterError:
    """One of wgpu's errors, saying what to do."""
    cause = str(error).rpartition("Caused by:")[2].strip()
    if "device is lost" in cause.lower() or (gpu and gpu.is_lost):
        return AdapterError("the GPU device was lost: open a new Map")
    if isinstance(error, MemoryError) or "not enough memory" in cause.lower():
        return AdapterError("the GPU is out of memory: draw a smaller picture, or close other maps")
    return AdapterError(f"the GPU refused the work: {cause}")


_opening = threading.Lock()
_owner: int | None = None
"""The process that started wgpu. A fork has none of its driver's threads, and would wait for ever."""


def shared_gpu() -> Gpu:
    """The process's default device, on the fastest adapter, opened at first use and after it is lost."""
    global _owner
    if _owner not in (None, os.getpid()):
        raise AdapterError('the GPU cannot be used after fork: start processes with "spawn"')
    _owner = os.getpid()
    with _opening:
        if _open_default().is_lost:
            _open_default.cache_clear()
        return _open_default()


@functools.cache
def _open_default() -> Gpu:
    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        # Mesa would look for a Wayland display, to choose among GPUs, and print an error.
        os.environ.setdefault("NODEVICE_SELECT", "1")
    # OpenGL lacks what we need and is slow to probe. Without the default flags, each frame is spared a
    # compute pass that checks our indirect draws; the one flag makes timestamps nanoseconds.
    # An application that has started wgpu keeps its own settings.
    with contextlib.suppress(RuntimeError):
        extras.set_instance_extras(backends=["Primary"], flags=["AutomaticTimestampNormalization"])
    advice = _DRIVER_ADVICE.get(sys.platform, _DRIVER_ADVICE["linux"])
    try:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError:
        raise AdapterError(f"no usable GPU adapter was found. {advice}") from None
    if adapter.info["backend_type"].startswith("OpenGL") or not adapter.features >= set(REQUIRED_FEATURES):
        raise AdapterError(f"the adapter {adapter.summary} cannot run xgis. {advice}")
    features = [*REQUIRED_FEATURES, *(adapter.features & {"timestamp-query"})]
    try:
        return Gpu(adapter.request_device_sync(required_features=features, required_limits=_PORTABLE_LIMITS))
    except (RuntimeError, wgpu.GPUError) as error:
        raise gpu_failure(error) from None
