"""The arena and the atlas hand out room that never overlaps, and keep what is in it as they grow."""

import numpy as np
import pytest
import wgpu

from xgis_py.gpu import arena as arenas
from xgis_py.gpu.atlas import Atlas
from xgis_py.gpu.device import shared_gpu
from xgis_py.gpu.structs import uniform_declaration


def test_an_arena_keeps_its_contents_through_growth_and_reuse(monkeypatch):
    monkeypatch.setattr(arenas, "_FIRST_SOFTWARE_SIZE", 1 << 20)
    gpu, random = shared_gpu(), np.random.default_rng(1)
    arena, live = arenas.Arena(gpu, "test", wgpu.BufferUsage.VERTEX), {}
    for _ in range(200):
        shapes = zip(random.integers(1, 9000, 3), ("V12", "V32", "V4"), strict=True)
        arrays = [np.frombuffer(random.bytes(n * np.dtype(kind).itemsize), kind) for n, kind in shapes]
        span, firsts = arena.put_all(arrays)
        live[span] = list(zip(arrays, firsts, strict=True))
        if random.random() < 0.7:
            del live[span := list(live)[random.integers(len(live))]]
            arena.release(span)
    stored = bytes(gpu.queue.read_buffer(arena.buffer))
    for array, first in (entry for entries in live.values() for entry in entries):
        assert stored[first * array.itemsize :][: array.nbytes] == array.tobytes()
    assert 1 << 20 < arena.reach < 2 * arena.used


def test_an_atlas_gives_each_picture_its_own_texels():
    atlas, random = Atlas(shared_gpu()), np.random.default_rng(2)
    sizes = [*random.integers(1, 90, (400, 2)).tolist(), (3, 1500)]
    rects = [atlas.place(n, lambda size=size: np.zeros((*size, 4), np.uint8)) for n, size in enumerate(sizes)]
    taken = np.zeros(atlas.upload().texture.size[1::-1], int)
    for x, y, width, height in rects:
        taken[y : y + height, x : x + width] += 1
    assert (taken.max(), taken.sum()) == (1, np.prod(sizes, axis=1).sum())
    assert atlas.place(0, None) == rects[0]


def test_an_atlas_starts_afresh_when_old_pictures_pile_up():
    atlas = Atlas(shared_gpu())
    for frame in range(60):
        atlas.start_frame()
        rect = atlas.place(frame, lambda: np.zeros((500, 500, 4), np.uint8))
        assert rect.y < 5000
    assert atlas.generation > 0


def test_a_uniform_struct_that_wgsl_would_pad_is_refused():
    with pytest.raises(ValueError, match=r"Bad\.color"):
        uniform_declaration("Bad", np.dtype([("width", "f4"), ("color", "f4", 4)]))
