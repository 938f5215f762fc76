"""Options that are several numbers in one word."""

import re
from typing import Any

import click


class Numbers(click.ParamType[tuple[float, ...]]):
    """Parses a value shaped like `name`, such as "LON,LAT" or "WIDTHxHEIGHT"."""

    def __init__(self, name: str) -> None:
        self.name = name

    def get_metavar(self, *_: Any, **__: Any) -> str:
        return self.name

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[float, ...]:
        parts = re.split("[,xX×]", value)
        try:
            return tuple(float(part) for part, _ in zip(parts, re.split("[,x]", self.name), strict=True))
        except ValueError:
            self.fail(f"{value!r} is not {self.name}", param, ctx)
