"""The user's HTTP headers, and who may see them."""

import re
from collections.abc import Mapping

from xgis_py.errors import XgisError
from xgis_py.sources.urls import is_remote, origin

Headers = Mapping[str, Mapping[str, str]]
"""Sets of headers, each under a source's name or a server's URL."""

_NAME, _VALUE = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII), re.compile(r"[\t -~]*")


def sort_headers(headers: Headers) -> tuple[Headers, Headers]:
    """Those for sources, by name, and those for servers, by origin. No message quotes a header."""
    if not isinstance(headers, Mapping) or not all(
        isinstance(key, str) and isinstance(own, Mapping) for key, own in headers.items()
    ):
        raise XgisError(
            'headers must say who gets them: {SOURCE_NAME or SERVER_URL: {"Authorization": "..."}}'
        )
    by_source: dict[str, dict[str, str]] = {}
    by_origin: dict[str, dict[str, str]] = {}
    for key, own in headers.items():
        table, key = (by_origin, origin(key)) if is_remote(key) else (by_source, key)
        for name, value in own.items():
            is_text = isinstance(name, str) and isinstance(value, str)
            if not (is_text and _NAME.fullmatch(name) and _VALUE.fullmatch(value.strip())):
                raise XgisError(f"a header for {key!r} is not a name with one line of ASCII text")
            table.setdefault(key, {})[name.title()] = value.strip()
    return by_source, by_origin
