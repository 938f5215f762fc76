"""Spares a new process most of a second in wgpu's bindings.

wgpu names a C type by its text, such as "WGPUExtent3D *". To parse each new text, cffi first declares all
of wgpu's hundreds of type names again. Declaring only the names that the text has gives the same type.
"""

import copy
import re
from typing import Any

from wgpu.backends.wgpu_native._ffi import ffi


def parse_types_quickly() -> None:
    parser = ffi._parser

    def parse_type(text: str) -> Any:
        used = {f"typedef {word}" for word in re.findall(r"\w+", text)}
        narrowed = copy.copy(parser)
        narrowed._declarations = {
            key: value
            for key, value in parser._declarations.items()
            if key in used or not key.startswith("typedef ")
        }
        return type(parser).parse_type(narrowed, text)

    parser.parse_type = parse_type
