"""Copies of what a caller hands in, as the types that a JSON parser would give."""

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from xgis_py.errors import StyleError

MAX_NESTING = 200


def plain(value: Any, path: str, depth: int = 0) -> Any:
    """A deep copy, with lists for tuples and arrays, strings for paths, and Python's numbers for numpy's."""
    kind = type(value)
    if kind is str or kind is float or kind is bool or value is None:
        return value
    if kind is int:
        return value if abs(value) < 1e308 else math.inf if value > 0 else -math.inf
    if depth > MAX_NESTING:
        raise StyleError(f"{path}: nested more than {MAX_NESTING} levels deep")
    if isinstance(value, list | tuple):
        return [plain(item, path, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item, path, depth + 1) for key, item in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        return plain(value.tolist(), path, depth + 1)
    if isinstance(value, str):
        return str.__str__(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def plain_source(source: Any, path: str) -> Any:
    """As `plain`, but GeoJSON `data`, which may be huge, is the same object."""
    if not isinstance(source, Mapping):
        return plain(source, path)
    return {str(key): value if key == "data" else plain(value, path) for key, value in source.items()}
