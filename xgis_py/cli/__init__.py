"""The `xgis` command. Each subcommand imports what it needs as it runs, so that `--help` is instant."""

import atexit
import gc
import warnings
from typing import Any

import click

from xgis_py.cli.info import info
from xgis_py.cli.render import render
from xgis_py.cli.serve import serve
from xgis_py.cli.tiles import tiles
from xgis_py.cli.validate import validate
from xgis_py.cli.view import view
from xgis_py.errors import XgisError


class _Commands(click.Group):
    """Shows errors and warnings as plain lines, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            try:
                return super().invoke(ctx)
            except XgisError as error:
                raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=[render, view, tiles, serve, validate, info],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="xgis-py", prog_name="xgis")
def main() -> None:
    """Draw MapLibre styles with WebGPU."""
    atexit.register(gc.freeze)  # Python would search all of numba's objects for garbage on its way out.
