"""`xgis tiles`."""

import re
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from xgis_py.cli.labels import label_options
from xgis_py.cli.network import network_options
from xgis_py.cli.numbers import Numbers
from xgis_py.memory import lasting_imports

_INTERRUPTED = 130


def _zoom_range(_: click.Context, __: click.Parameter, value: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", value.strip())):
        raise click.BadParameter(f"{value!r} is not a level such as 12, or a range such as 0-14")
    return int(match[1]), int(match[2] or match[1])


@click.command()
@click.argument("style")
@click.argument("out", type=Path)
@click.option("--zoom", required=True, metavar="MIN-MAX", callback=_zoom_range, help="A range, or one level.")
@click.option("--bounds", type=Numbers("W,S,E,N"), help="Degrees. Default: the whole world.")
@click.option("--area", metavar="GEOJSON", help="Only the tiles that these shapes touch.")
@click.option("--tile-size", type=click.Choice([256, 512]), default=512, show_default=True)
@click.option("--pixel-ratio", type=float, default=1, show_default=True, help="2 makes @2x tiles.")
@click.option("--format", type=click.Choice(["png", "webp", "jpg", "jpeg"]), default="png", show_default=True)
@click.option("--samples", type=click.Choice([1, 4]), default=1, show_default=True, help="4 multisamples.")
@label_options
@click.option("--overwrite", is_flag=True, help="Replace an output that is finished, or has other settings.")
@click.option("--processes", type=click.IntRange(1), help="How many draw. Default: by cores and tiles.")
@click.option("--scheduler", "client", metavar="ADDRESS", help="Draw on this Dask cluster.")
@click.option("-q", "--quiet", is_flag=True, help="Print only warnings and errors.")
@network_options
def tiles(style: str, out: Path, quiet: bool, **options: Any) -> None:
    """Draw STYLE as XYZ tiles into OUT: a folder, a .mbtiles or a .pmtiles.

    After any interruption, run the same command again to draw only what is missing.
    """
    with lasting_imports():
        from xgis_py.publish.pyramid.run import render_pyramid

    def name(tile: object, error: Exception) -> None:
        _above_the_bar(f"Failed: tile {tile}: {error}")

    warnings.showwarning = lambda message, *_, **__: _above_the_bar(f"Warning: {message}")
    try:
        report = render_pyramid(style, out, progress=not quiet, on_failure=name, **options)
    except KeyboardInterrupt:
        click.echo("Interrupted. Run the same command again to resume.", err=True)
        sys.exit(_INTERRUPTED)
    if not quiet:
        click.echo(
            f"Drew {report.drawn:,} of {report.total:,} tiles in {report.seconds:.1f} s: {out} is complete"
        )


def _above_the_bar(line: str) -> None:
    from tqdm import tqdm

    tqdm.write(line, sys.stderr)
