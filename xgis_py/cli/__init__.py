"""The `xgis` command. Each subcommand imports what it needs as it runs, so that `--help` is instant."""

import atexit
import gc
import os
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
            except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError, BrokenPipeError):
                raise  # click ends quietly when nobody reads its output any more
            except (Exception, KeyboardInterrupt) as error:
                if os.environ.get("XGIS_TRACEBACK"):
                    raise
                raise _in_one_line(error) from None


def _in_one_line(error: BaseException) -> click.ClickException:
    status = 1
    if isinstance(error, click.ClickException):
        text, status = error.format_message(), error.exit_code
    elif isinstance(error, KeyboardInterrupt):
        text, status = "interrupted", 130
    elif isinstance(error, XgisError | OSError):
        text = str(error)
    elif isinstance(error, MemoryError):
        text = "out of memory"
    else:
        text = f"a fault in xgis: {type(error).__name__}: {error} (XGIS_TRACEBACK=1 shows where)"
    shown = click.ClickException(" ".join(line.strip() for line in text.splitlines()))
    shown.exit_code = status  # type: ignore[misc]
    return shown


@click.group(
    cls=_Commands,
    commands=[render, view, tiles, serve, validate, info],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="xgis-py", prog_name="xgis")
def main() -> None:
    """Draw MapLibre styles with WebGPU."""
    # numpy's BLAS would start a spinning thread for each core, and our largest matrix is 4x4.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Python would search all of numba's objects for garbage on its way out.
