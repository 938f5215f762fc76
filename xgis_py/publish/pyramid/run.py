"""Draws a pyramid: the function behind `xgis tiles`."""

import contextlib
import hashlib
import itertools
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import IncompleteError, LimitError, XgisError
from xgis_py.export.images import image_format
from xgis_py.geo.blocks import block_levels, block_of
from xgis_py.geo.framing import MAX_ZOOM, tile_pixels
from xgis_py.geo.tile import TileID
from xgis_py.limits import IMAGE_PIXELS
from xgis_py.publish.pyramid.crews.choose import choose_crew
from xgis_py.publish.pyramid.press import Press, Recipe
from xgis_py.publish.pyramid.region import Region, area_edges, bounds_edges
from xgis_py.publish.pyramid.stores.open import open_store
from xgis_py.tiles.content import StyleLike

_FAILURES_KEPT = 1000


class PyramidReport(NamedTuple):
    total: int
    drawn: int
    """The rest were there from an earlier run."""
    seconds: float


def render_pyramid(
    style: StyleLike,
    out: str | Path,
    zoom: int | Sequence[int],
    bounds: Sequence[float] | None = None,
    *,
    area: Any = None,
    tile_size: int = 512,
    format: str = "png",
    overwrite: bool = False,
    progress: bool = False,
    on_failure: Callable[[TileID, XgisError], None] | None = None,
    processes: int | None = None,
    client: Any = None,
    **options: Any,
) -> PyramidReport:
    """Draw all the tiles of a region. Called again after any interruption, it draws only what is missing.

    Args:
        style: A path, a URL or a dict.
        out: A folder for z/x/y files, or a file that ends in .mbtiles or .pmtiles.
        zoom: One level, or the first and the last.
        bounds: West, south, east and north. With neither this nor `area`, the whole world.
        area: GeoJSON, as a path, a URL, a dict, or an object with `__geo_interface__`.
        tile_size: 256 or 512 logical pixels.
        format: "png", "webp" or "jpg".
        overwrite: Replace what is at `out`. An unfinished run with the same settings is still resumed.
        progress: Print the number of tiles and a progress bar, on standard error.
        on_failure: Called with each tile that cannot be drawn, and why.
        processes: How many draw on this machine. By default it depends on the cores and the tiles.
        client: A Dask client, or a scheduler's address, to draw on a cluster instead.
        options: Passed to `Map`: `pixel_ratio`, `samples`, `base_url` and so on.

    Raises:
        IncompleteError: Some tiles failed. All the others have been stored.
    """
    started = time.perf_counter()
    if tile_size not in (256, 512):
        raise XgisError(f"tile_size must be 256 or 512, not {tile_size!r}")
    if bounds is not None and area is not None:
        raise XgisError("give bounds or an area, but not both")
    recipe = Recipe(style, _zooms(zoom), int(tile_size), image_format(format), options)
    with contextlib.ExitStack() as stack:
        press = stack.enter_context(Press(recipe))
        side = tile_pixels(recipe.tile_size, press.camera.pixel_ratio)
        if side * side > IMAGE_PIXELS:
            raise LimitError(f"a tile of {side}x{side} is past the limit of {IMAGE_PIXELS:,} pixels")
        if area is None:
            edges = bounds_edges((-180, -90, 180, 90) if bounds is None else bounds)
        else:
            edges = area_edges(area, press.fetcher, press.reporter)
        region = Region(edges, recipe.zooms)
        out = Path(out).expanduser()
        crew = stack.enter_context(choose_crew(press, processes, client, os.path.realpath(out)))
        store = stack.enter_context(open_store(out, _metadata(press, recipe, region), overwrite))
        missing = region.count - store.count() if store else 0
        advance = stack.enter_context(_progress(region, missing)) if progress else lambda: None
        if store is None:
            return PyramidReport(region.count, 0, time.perf_counter() - started)
        groups = region.groups(block_levels(side))
        is_new = missing == region.count
        lacking = ([tile for tile in group if is_new or not store.has(tile)] for group in groups)
        blocks = map(block_of, filter(None, lacking))
        drawn, failures, failed = 0, 0, dict[TileID, XgisError]()
        for tile, outcome in stack.enter_context(contextlib.closing(crew(blocks, missing))):
            if isinstance(outcome, XgisError):
                if (failures := failures + 1) <= _FAILURES_KEPT:
                    failed[tile] = outcome
                if on_failure:
                    on_failure(tile, outcome)
            else:
                store.put(tile, outcome)
                drawn += 1
            advance()
        if failures < region.count:
            store.finish(complete=not failures)
    if failures:
        raise IncompleteError(_failure_message(failed, failures, region.count), failed)
    return PyramidReport(region.count, drawn, time.perf_counter() - started)


def _zooms(zoom: Any) -> range:
    ends = np.ravel(zoom if not isinstance(zoom, range) or zoom.step != 1 else [zoom.start, zoom.stop - 1])
    if ends.dtype.kind not in "iu" or len(ends) not in (1, 2) or not 0 <= ends[0] <= ends[-1] < MAX_ZOOM:
        raise XgisError(f"zoom is a level or (first, last), rising from 0 to {MAX_ZOOM - 1}, not {zoom!r}")
    return range(ends[0], ends[-1] + 1)


def _metadata(press: Press, recipe: Recipe, region: Region) -> dict[str, Any]:
    """TileJSON's keys, and under "xgis" all that decides which tiles there are and how they look."""
    bounds, center = region.extent
    shapes = np.concatenate(region.edges[:2]).round(10).astype("<f8")
    settings = {
        "style_and_data": press.fingerprint(),
        "zoom": [recipe.zooms[0], recipe.zooms[-1]],
        "region": hashlib.sha256(shapes.tobytes()).hexdigest()[:32],
        "tile_size": recipe.tile_size,
        "format": recipe.format,
    }
    return {
        "name": press.name or "Map",
        "type": "baselayer",
        "format": recipe.format.replace("jpeg", "jpg"),
        "tileSize": recipe.tile_size,
        "minzoom": recipe.zooms[0],
        "maxzoom": recipe.zooms[-1],
        "bounds": list(bounds),
        "center": [*center, recipe.zooms[0]],
        "attribution": press.credits(),
        "xgis": {"settings": settings | press.option_marks()},
    }


@contextlib.contextmanager
def _progress(region: Region, missing: int) -> Iterator[Callable[[], object]]:
    from tqdm import tqdm

    done = region.count - missing
    left = f"; {done:,} are already there" if done else ""
    zooms = " to ".join(dict.fromkeys(map(str, (region.zooms[0], region.zooms[-1]))))
    print(f"{region.count:,} tile{'s' * (region.count != 1)} at zoom {zooms}{left}", file=sys.stderr)
    pause = 0.2 if sys.stderr.isatty() else 10  # A log keeps every line.
    with tqdm(total=region.count, initial=done, unit=" tiles", mininterval=pause, smoothing=0.02) as bar:
        yield bar.update


def _failure_message(failed: dict[TileID, XgisError], failures: int, total: int) -> str:
    names = ", ".join(map(str, itertools.islice(failed, 10))) + (" and more" if failures > 10 else "")
    return (
        f"{failures:,} of {total:,} tiles failed and were left out: {names}. "
        f"Run again to try only those. The first cause: {next(iter(failed.values()))}"
    )
