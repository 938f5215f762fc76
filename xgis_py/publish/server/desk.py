"""Hands out pictures, on the event loop: from the cache, from a drawing under way, or by queueing them."""

import asyncio
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import msgspec
from starlette.exceptions import HTTPException

from xgis_py.geo.blocks import block_levels, block_of
from xgis_py.geo.tile import TileID
from xgis_py.publish.server.easel import Easel
from xgis_py.publish.server.orders import Order, TileOrder
from xgis_py.publish.server.settings import MAX_RATIO, Settings
from xgis_py.publish.tile_map import TileMap
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import StyleLike

_GATHER_SECONDS = 0.002
"""An idle easel waits this long for the rest of a burst, such as a browser sends."""


class Picture(NamedTuple):
    data: bytes
    etag: str

    @property
    def nbytes(self) -> int:
        return len(self.data)


@dataclass(eq=False)
class _Job:
    key: bytes
    order: Order
    done: asyncio.Future[Picture | None] = field(default_factory=asyncio.Future)
    clients: int = 0


@dataclass
class _Lane:
    easel: Easel
    queue: list[_Job] = field(default_factory=list)
    worker: asyncio.Task[None] | None = None


class Desk:
    """Identical requests share a job, and neighbouring tiles that wait together are drawn together."""

    def __init__(self, styles: Mapping[str, StyleLike], settings: Settings) -> None:
        self._settings = settings
        self._cache: Cache[bytes, Picture] = Cache(settings.cache_bytes)
        options = {name: getattr(settings, name) for name in ("fonts", "language", "headers", "timeout")}
        self._lanes = {
            (id, ratio): _Lane(Easel(id, partial(TileMap, style, pixel_ratio=ratio, **options)))
            for id, style in styles.items()
            for ratio in range(1, MAX_RATIO + 1)
        }
        self._jobs: dict[bytes, _Job] = {}
        self._stopped = False
        self.waiting = 0
        """Requests that are waiting for a picture."""

    def easel(self, id: str, ratio: int = 1) -> Easel:
        return self._lanes[id, ratio].easel

    async def picture(self, id: str, order: Order) -> Picture:
        """Cancel this when the client has gone: a job that nobody waits for is not drawn."""
        key = _digest(msgspec.msgpack.encode((id, order), enc_hook=lambda array: array.tobytes()))
        if picture := self._cache.get(key):
            return picture
        if self._stopped or self.waiting >= self._settings.max_waiting:
            raise _busy()
        lane = self._lanes[id, order.ratio]
        job = self._jobs.get(key) or self._enqueue(lane, _Job(key, order))
        job.clients, self.waiting = job.clients + 1, self.waiting + 1
        try:
            await asyncio.wait([job.done], timeout=self._settings.timeout)
        finally:
            job.clients, self.waiting = job.clients - 1, self.waiting - 1
            if not job.clients and job in lane.queue:
                lane.queue.remove(job)
                del self._jobs[key]
        if not job.done.done() or job.done.cancelled():
            raise _busy()
        if picture := job.done.result():
            return picture
        # The cause names the style's files and hosts, so it goes to the log alone.
        raise HTTPException(500, "the picture could not be drawn; the server's log says why")

    def stop(self) -> None:
        """Turn away all who wait, and all who come later."""
        self._stopped = True
        for job in self._jobs.values():
            job.done.cancel()

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.easel.close()

    def _enqueue(self, lane: _Lane, job: _Job) -> _Job:
        self._jobs[job.key] = job
        lane.queue.append(job)
        if lane.worker is None or lane.worker.done():
            lane.worker = asyncio.create_task(self._work(lane))
        return job

    async def _work(self, lane: _Lane) -> None:
        await asyncio.sleep(_GATHER_SECONDS)
        while lane.queue and not self._stopped:
            batch = _next_batch(lane.queue)
            lane.queue[:] = [job for job in lane.queue if job not in batch]
            drawing = lane.easel.thread.submit(lane.easel.draw, [job.order for job in batch])
            for job, data in zip(batch, await asyncio.wrap_future(drawing), strict=True):
                self._finish(job, Picture(data, f'"{_digest(data).hex()}"') if data else None)

    def _finish(self, job: _Job, picture: Picture | None) -> None:
        del self._jobs[job.key]
        if picture:
            self._cache.obtain(job.key, lambda: picture)
            self._cache.trim()  # The first spares all that was used since the last.
            self._cache.trim()
        if not job.done.cancelled():
            job.done.set_result(picture)


def _next_batch(queue: list[_Job]) -> list[_Job]:
    """The oldest job, and as many of its neighbours as fill at least half the rectangle round them."""
    first = queue[0].order
    if not isinstance(first, TileOrder):
        return queue[:1]
    top = max(first.tile.z - block_levels(first.size * first.ratio), 0)

    def block(order: TileOrder) -> tuple[object, ...]:
        return order.format, order.size, order.tile.z, order.tile.ancestor(top)

    tiles = {
        it: it.order.tile
        for it in queue
        if isinstance(it.order, TileOrder) and block(it.order) == block(first)
    }
    near = sorted(tiles, key=lambda it: _area([first.tile, tiles[it]]))
    while _area(tiles[job] for job in near) > 2 * len(near):
        near.pop()
    return near


def _area(tiles: Iterable[TileID]) -> int:
    columns, rows = block_of(tiles).span
    return columns * rows


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def _busy() -> HTTPException:
    return HTTPException(503, "the server is busy; try again shortly", {"Retry-After": "1"})
