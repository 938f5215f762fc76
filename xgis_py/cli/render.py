"""`xgis render`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xgis_py.cli.numbers import Numbers

if TYPE_CHECKING:
    from xgis_py.map import Map


@click.command()
@click.argument("style", required=False)
@click.option(
    "-o", "--output", type=Path, default="map.png", show_default=True, help="A .png, .jpg or .webp file."
)
@click.option("--center", type=Numbers("LON,LAT"), help="The camera's centre. Default: the style's.")
@click.option("--zoom", type=float, help="MapLibre's zoom: the world is 512 x 2^zoom pixels wide.")
@click.option("--bounds", type=Numbers("W,S,E,N"), help="Fit these degrees, instead of --center and --zoom.")
@click.option("--overlay", "overlays", multiple=True, metavar="GEOJSON", help="Draw this on top. Repeatable.")
@click.option("--padding", type=float, help="Pixels to keep clear round --bounds, or round the overlays.")
@click.option(
    "--size", type=Numbers("WIDTHxHEIGHT"), default="1024x768", show_default=True, help="Logical pixels."
)
@click.option(
    "--pixel-ratio", type=float, default=1, show_default=True, help="Device pixels to a logical pixel."
)
@click.option("--bearing", type=float, help="The compass direction that is up, in degrees.")
@click.option("--pitch", type=float, help="Degrees away from looking straight down.")
@click.option("--roll", type=float, help="Degrees about the line of sight.")
@click.option("--fov", type=float, help="The vertical field of view, in degrees.")
@click.option("--projection", type=click.Choice(["mercator"]), help="Default: the style's.")
@click.option("--samples", type=click.Choice([1, 4]), default=1, show_default=True, help="4 multisamples.")
@click.option("--font", "fonts", type=Path, multiple=True, help="A font file for labels. May be repeated.")
@click.option("--language", help="A code such as de: names in that language, where the data has them.")
@click.option("--attribution/--no-attribution", default=True, help="Whether to draw the sources' credit.")
@click.option(
    "--debug",
    type=click.Choice(["overdraw", "collisions", "tiles"]),
    help="Show how often each pixel is drawn, the room that labels take, or tile borders.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the overdraw report as JSON, with every layer.")
@click.option(
    "--on-error",
    type=click.Choice(["raise", "warn"]),
    default="raise",
    show_default=True,
    help="warn: draw on past a bad layer or tile.",
)
def render(
    style: str | None,
    output: Path,
    bounds: tuple[float, ...] | None,
    overlays: tuple[str, ...],
    padding: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Draw STYLE, a path or URL, to an image. Without one, draw the built-in world map."""
    if bounds and (options["center"] or options["zoom"] is not None):
        raise click.UsageError("give --bounds, or --center and --zoom, but not both")
    if as_json and options["debug"] != "overdraw":
        raise click.UsageError("--json prints the overdraw report, so it needs --debug overdraw")
    from xgis_py.map import Map

    with Map(style, **options) as map_:
        for overlay in overlays:
            map_.add_overlay(overlay, fit=False)
        if bounds:
            map_.fit_bounds(bounds, padding or 0)
        elif overlays and not options["center"]:
            map_.fit_overlays(padding)
        map_.jump_to(zoom=options["zoom"], pitch=options["pitch"], roll=options["roll"])
        if map_.debug == "overdraw":
            _save_overdraw(map_, output, as_json)
        else:
            map_.save(output)


def _save_overdraw(map_: "Map", output: Path, as_json: bool) -> None:
    from xgis_py.export.images import encode, write_whole
    from xgis_py.export.legend import with_overdraw_legend

    write_whole(output, encode(with_overdraw_legend(map_.render(), map_.camera.pixel_ratio), output.suffix))
    report = map_.overdraw_report()
    click.echo(json.dumps(report.as_dict(), indent=2) if as_json else report)
