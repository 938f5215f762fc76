"""`xgis render`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from xgis_py.cli.head_start import give_a_head_start
from xgis_py.cli.labels import label_options
from xgis_py.cli.network import network_options
from xgis_py.cli.numbers import Numbers
from xgis_py.cli.projection import projection_options
from xgis_py.memory import lasting_imports

if TYPE_CHECKING:
    from xgis_py.map import Map


@click.command()
@click.argument("style", required=False)
@click.option(
    "-o", "--output", type=Path, default="map.png", show_default=True, help="A .png, .tif, .jpg or .webp."
)
@click.option("--world-file", is_flag=True, help="Write the files beside it that place it in a GIS.")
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
@click.option("--paper", metavar="NAME|WxH", help='Instead of --size: A4, "A3 landscape", or millimetres.')
@click.option(
    "--dpi", type=float, help="Instead of --pixel-ratio. It is saved in the file. With --paper: 300."
)
@click.option("--scale", metavar="1:N", help="Instead of --zoom: the scale on paper, such as 1:25,000.")
@click.option("--scale-bar", type=click.Choice(["metric", "imperial", "nautical"]), help="Draw one.")
@click.option("--perspective/--no-perspective", default=True, help="Without it, no building leans.")
@click.option("--whole-labels", is_flag=True, help="Leave out labels that the picture's edges would cut.")
@click.option("--piece-size", type=int, help="The most pixels across to draw at once, to save memory.")
@click.option("--bearing", type=float, help="The compass direction that is up, in degrees.")
@click.option("--pitch", type=float, help="Degrees away from looking straight down.")
@click.option("--roll", type=float, help="Degrees about the line of sight.")
@click.option("--fov", type=float, help="The vertical field of view, in degrees.")
@projection_options
@click.option("--samples", type=click.Choice([1, 4]), default=1, show_default=True, help="4 multisamples.")
@label_options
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
@network_options
def render(
    style: str | None,
    output: Path,
    bounds: tuple[float, ...] | None,
    overlays: tuple[str, ...],
    padding: float | None,
    as_json: bool,
    world_file: bool,
    **options: Any,
) -> None:
    """Draw STYLE, a path or URL, to an image. Without one, draw the built-in world map."""
    if bounds and (options["center"] or options["zoom"] is not None):
        raise click.UsageError("give --bounds, or --center and --zoom, but not both")
    if as_json and options["debug"] != "overdraw":
        raise click.UsageError("--json prints the overdraw report, so it needs --debug overdraw")
    _refuse_rivals(("paper", "size"), ("paper", "pixel_ratio"), ("dpi", "pixel_ratio"), ("scale", "zoom"))
    paper, dpi, scale = (options.pop(name) for name in ("paper", "dpi", "scale"))
    settings = {
        name: options.pop(name) for name in ("scale_bar", "perspective", "whole_labels", "piece_size")
    }
    give_a_head_start()
    with lasting_imports():
        from xgis_py.map import Map

    with Map(style, **options) as map_:
        for name, value in settings.items():
            setattr(map_, name, value)
        if paper:
            map_.set_paper(paper, *() if dpi is None else (dpi,))
        elif dpi is not None:
            map_.dpi = dpi
        for overlay in overlays:
            map_.add_overlay(overlay, fit=False)
        if bounds:
            map_.fit_bounds(bounds, padding or 0)
        elif overlays and not options["center"]:
            map_.fit_overlays(padding)
        map_.jump_to(zoom=options["zoom"], pitch=options["pitch"], roll=options["roll"])
        if scale:
            map_.scale = scale
        if map_.debug == "overdraw":
            _save_overdraw(map_, output, world_file, as_json)
        else:
            map_.save(output, world_file)


def _refuse_rivals(*pairs: tuple[str, str]) -> None:
    source = click.get_current_context().get_parameter_source
    for pair in pairs:
        if all(source(name) is not ParameterSource.DEFAULT for name in pair):
            raise click.UsageError("give --{} or --{}, but not both".format(*pair).replace("_", "-"))


def _save_overdraw(map_: "Map", output: Path, world_file: bool, as_json: bool) -> None:
    from xgis_py.export.legend import with_overdraw_legend

    rgba = with_overdraw_legend(map_.render(), map_.camera.pixel_ratio)
    map_._save(map_._picture()._replace(bands=lambda: iter([rgba])), output, world_file)
    report = map_.overdraw_report()
    click.echo(json.dumps(report.as_dict(), indent=2) if as_json else report)
