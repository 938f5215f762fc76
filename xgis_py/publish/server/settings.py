"""What the operator chooses, and the limits on one request. docs/server.md lists them for users."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MAX_RATIO = 4
BODY_BYTES = 1 << 20
FEATURES = 2_000
"""Paths and markers in one picture."""
POINTS = 100_000
"""Points in all of one picture's paths."""


class Settings(NamedTuple):
    cache_bytes: int = 128 << 20
    max_size: int = 2048
    """The device pixels along a static picture's side."""
    max_waiting: int = 256
    """Requests that may wait for their pictures. More are turned away."""
    timeout: float = 60
    """The seconds that a request may wait."""
    max_age: int = 0
    """The seconds for which clients may use a picture without asking whether it has changed."""
    public_url: str | None = None
    """Where clients see the server, if that is not what they send as Host."""
    fonts: tuple[Path, ...] = ()
    language: str | None = None
    headers: Mapping[str, Mapping[str, str]] | None = None
    """For the styles' own servers, as `Map` takes them."""
