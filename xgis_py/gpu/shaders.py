"""Shader source, with its `// import name` lines replaced by the modules in wgsl/ that they name."""

import functools
import re
from collections.abc import Mapping
from importlib import resources

_IMPORT = re.compile(r"^// import ([\w/]+)$", re.MULTILINE)


def link(source: str, swaps: Mapping[str, str] = {}) -> str:
    """`source` followed by everything that it imports, each module once. WGSL does not mind the order.

    `swaps` names modules to take in the place of others. The result imports nothing.
    """
    parts, seen = [source], set()
    for part in parts:
        for name in _IMPORT.findall(part):
            if name not in seen:
                seen.add(name)
                parts.append(module(swaps.get(name, name)))
    return _IMPORT.sub("", "\n".join(parts))


@functools.cache
def module(name: str) -> str:
    """The text of wgsl/`name`.wgsl."""
    return resources.files("xgis_py.wgsl").joinpath(f"{name}.wgsl").read_text("utf-8")
