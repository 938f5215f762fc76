"""The options of every command that fetches from servers."""

from collections.abc import Callable
from typing import Any

import click


def _by_target(_: click.Context, __: click.Parameter, pairs: tuple[tuple[str, str], ...]) -> Any:
    headers: dict[str, dict[str, str]] = {}
    for target, header in pairs:
        name, colon, value = header.partition(":")
        if not colon:
            raise click.BadParameter("give a source's name or a server's URL, and then \"Name: value\"")
        headers.setdefault(target, {})[name.strip()] = value
    return headers


header_option = click.option(
    "--header",
    "headers",
    nargs=2,
    multiple=True,
    metavar='SOURCE|URL "NAME: VALUE"',
    callback=_by_target,
    help="Send an HTTP header for one source, or to one server. Repeatable.",
)
_timeout_option = click.option(
    "--timeout", type=float, default=60, show_default=True, help="Seconds that a picture waits for servers."
)


def network_options(command: Callable[..., None]) -> Callable[..., None]:
    return header_option(_timeout_option(command))
