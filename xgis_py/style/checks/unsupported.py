"""What a valid style may have at its root that xgis does not draw."""

from collections.abc import Iterator, Mapping
from typing import Any

from xgis_py.style.checks.problems import Problem, suggestion
from xgis_py.style.expression.values import describe
from xgis_py.style.spec import SPEC

_BOOKKEEPING = {"id", "owner", "created", "modified", "draft", "visibility", "protected", "description"}
"""Editors write these, and they have no bearing on the picture."""


def unsupported(document: Any) -> Iterator[Problem]:
    for key, value in document.items() if isinstance(document, Mapping) else ():
        if key == "terrain" and value:
            yield Problem("", '"terrain" is not supported, so the ground is drawn flat', "warning")
        elif key == "centerAltitude" and value:
            yield Problem("", '"centerAltitude" is not supported, and is ignored', "warning")
        elif (
            key not in SPEC["$root"] and key not in (*_BOOKKEEPING, "constants") and str(key)[:1] not in "$_"
        ):
            hint = suggestion(key, SPEC["$root"])
            yield Problem("", f"unknown property {describe(key)} is ignored{hint}", "warning")
