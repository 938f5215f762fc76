"""The options of every command that draws labels."""

from collections.abc import Callable
from pathlib import Path

import click

_font_option = click.option(
    "--font", "fonts", type=Path, multiple=True, help="A font file for labels. May be repeated."
)
_language_option = click.option(
    "--language", help="A code such as de: names in that language, where the data has them."
)


def label_options(command: Callable[..., None]) -> Callable[..., None]:
    return _font_option(_language_option(command))
