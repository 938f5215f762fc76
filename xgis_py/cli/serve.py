"""`xgis serve`."""

import importlib.util
from typing import Any

import click

from xgis_py.cli.labels import label_options
from xgis_py.cli.network import header_option
from xgis_py.errors import XgisError
from xgis_py.publish.server.settings import Settings

_DEFAULTS = Settings()
_POSITIVE, _NOT_NEGATIVE = click.IntRange(1), click.IntRange(0)


@click.command(context_settings={"show_default": True})
@click.argument("styles", nargs=-1, metavar="[[ID=]STYLE]...")
@click.option("--host", default="127.0.0.1", help="The address to listen on. 0.0.0.0 lets others in.")
@click.option("-p", "--port", type=click.IntRange(0, 65535), default=8080, help="0 picks a free one.")
@label_options
@click.option("--public-url", help="The server's URL as clients see it, behind a proxy.")
@click.option(
    "--cache", type=_NOT_NEGATIVE, default=_DEFAULTS.cache_bytes >> 20, help="MiB of pictures to keep."
)
@click.option(
    "--max-age", type=_NOT_NEGATIVE, default=_DEFAULTS.max_age, help="Seconds that clients may keep one."
)
@click.option(
    "--max-size", type=_POSITIVE, default=_DEFAULTS.max_size, help="A static picture's longest side."
)
@click.option(
    "--max-waiting", type=_POSITIVE, default=_DEFAULTS.max_waiting, help="Waiting requests, before 503."
)
@click.option("--timeout", type=_POSITIVE, default=_DEFAULTS.timeout, help="Seconds of waiting, before 503.")
@header_option
def serve(styles: tuple[str, ...], host: str, port: int, cache: int, **settings: Any) -> None:
    """Serve tiles and static pictures of each STYLE, a path or URL, at tileserver-gl's URLs.

    A style's ID is its file's name unless you give one. Without a STYLE, serve the built-in world map.
    """
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn"))):
        raise XgisError("xgis serve needs an extra: pip install 'xgis-py[serve]'")
    from xgis_py.publish.server import run
    from xgis_py.publish.server.catalog import name_styles

    named = name_styles(styles)

    def announce(url: str) -> None:
        click.echo(f"Serving {', '.join(named)} at {url} (Ctrl-C stops it)")

    run.serve(named, host, port, Settings(cache << 20, **settings), announce)
