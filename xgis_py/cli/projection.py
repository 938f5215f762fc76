"""The options that choose a projection."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_HELP = (
    "mercator, equirectangular, natural-earth, equal-earth, orthographic, azimuthal-equidistant, "
    "stereographic, oblique-mercator or globe. Default: the style's."
)


def projection_options(command: Command) -> Command:
    command = click.option("--graticule", is_flag=True, help="Draw meridians and parallels.")(command)
    return click.option("--projection", metavar="NAME", help=_HELP)(command)
