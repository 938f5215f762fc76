"""Who draws: this process, several on this machine, or a cluster."""

import contextlib
import functools
import os
from collections.abc import Callable, Generator, Iterator
from typing import Any

from xgis_py.api.tiling import Outcome
from xgis_py.errors import XgisError
from xgis_py.geo.blocks import Block
from xgis_py.publish.pyramid.crews.batches import in_batches
from xgis_py.publish.pyramid.crews.processes import draw_in_processes
from xgis_py.publish.pyramid.press import Press

Crew = Callable[[Iterator[Block], int], Generator[Outcome, None, None]]
"""Draws blocks, told about how many tiles they hold. The tiles come back in any order."""

_TILES_EACH = 400
"""Fewer would not repay a process's start."""
_MOST_PROCESSES = 32


def choose_crew(
    press: Press, processes: int | None, client: Any, job: str
) -> contextlib.AbstractContextManager[Crew]:
    """`job` tells this run from others on the same cluster."""
    if processes is not None and (client is not None or not isinstance(processes, int) or processes < 1):
        raise XgisError(f"processes must be 1 or more, and cannot go with a cluster; it is {processes!r}")
    if client is None:
        return contextlib.nullcontext(functools.partial(_draw_here, press, processes))
    try:
        from xgis_py.publish.pyramid.crews.cluster import cluster_crew
    except ImportError:
        raise XgisError('drawing on a cluster needs Dask: pip install "xgis-py[dask]"') from None
    return cluster_crew(press, client, job)


def _draw_here(
    press: Press, processes: int | None, blocks: Iterator[Block], tiles: int
) -> Generator[Outcome, None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A process's Python holds the GIL and sets its pace. One core is left for storing the tiles.
    usual = min(cores - 1, tiles // _TILES_EACH, _MOST_PROCESSES)
    processes = min(processes or usual, tiles)
    if processes <= 1:
        return press.outcomes(blocks)
    return draw_in_processes(press, in_batches(blocks, tiles, processes), processes)
