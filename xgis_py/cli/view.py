"""`xgis view`."""

from typing import Any

import click

from xgis_py.cli.head_start import give_a_head_start
from xgis_py.cli.labels import label_options
from xgis_py.cli.network import network_options
from xgis_py.cli.numbers import Numbers
from xgis_py.cli.projection import projection_options


@click.command()
@click.argument("target", metavar="[STYLE or DATA]", required=False)
@click.option("--center", type=Numbers("LON,LAT"), help="Default: the style's, or the data's.")
@click.option("--zoom", type=float, help="MapLibre's zoom: the world is 512 x 2^zoom pixels wide.")
@click.option("--bearing", type=float, help="The compass direction that is up, in degrees.")
@click.option("--pitch", type=float, help="Degrees away from looking straight down.")
@click.option(
    "--size", type=Numbers("WIDTHxHEIGHT"), default="1024x768", show_default=True, help="Logical pixels."
)
@projection_options
@click.option("--samples", type=click.Choice([1, 4]), help="Default: 4 on a GPU, 1 on a software adapter.")
@label_options
@click.option("--debug", type=click.Choice(["overdraw", "collisions", "tiles"]), help="Start in this view.")
@network_options
def view(target: str | None, **options: Any) -> None:
    """Open a window on a style, a data file or a tile archive, and reload it when it is saved.

    \b
    Drag, or arrows                     pan
    Wheel, double-click, + and -        zoom
    Right or Ctrl drag, Shift+arrows    rotate and pitch
    N                                   face north, from above
    P, Shift+P                          the next projection, or the one before
    O, C, T                             show overdraw, label collisions, tiles
    """
    give_a_head_start()
    from xgis_py.view.window import Window

    Window(target, **options).run()
