"""What is wrong with a style, and where."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

from xgis_py.style.expression.values import describe


class Problem(NamedTuple):
    """An error keeps a part of the style from being used. A warning does not."""

    path: str
    message: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Problems:
    """The problems found so far. A part is sound if `errors` did not rise while it was checked."""

    def __init__(self) -> None:
        self.found: list[Problem] = []
        self.errors = 0

    def error(self, path: str, message: str) -> None:
        self.found.append(Problem(path, message))
        self.errors += 1

    def warn(self, path: str, message: str) -> None:
        self.found.append(Problem(path, message, "warning"))

    def expected(self, path: str, wanted: str, value: Any) -> None:
        self.error(path, f"expected {wanted}, found {describe(value)}")

    def unknown(self, path: str, name: str, known: Iterable[str]) -> None:
        self.warn(path, f"unknown property {describe(name)} is ignored{suggestion(name, known)}")

    def is_object(self, path: str, value: Any) -> bool:
        if not isinstance(value, dict):
            self.expected(path, "an object", value)
        return isinstance(value, dict)


def suggestion(name: Any, known: Iterable[Any]) -> str:
    """The end of a message, naming what may have been meant."""
    if not isinstance(name, str):
        return ""
    names = list(map(str, known))
    close = get_close_matches(name[:100], names, 1, 0.7) or [it for it in names if it.startswith(f"{name}-")]
    return f'; did you mean "{close[0]}"?' if close else ""
