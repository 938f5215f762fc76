"""Everything that xgis raises or warns with, and the policy that chooses between the two."""

import warnings
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Literal

_WARNINGS = 1000
"""A map gives no more different ones, since it and Python remember each."""


class XgisError(Exception):
    """The base of every error that xgis raises on purpose."""


class StyleError(XgisError):
    """A style, or an edit to one, is invalid. The message starts with the JSON path."""


class SourceError(XgisError):
    """A tile, sprite, font or other resource could not be fetched or read."""


class LimitError(XgisError):
    """An input is past one of the limits in docs/limits.md."""


class AdapterError(XgisError):
    """There is no usable GPU adapter, or it was lost, ran out of memory or refused some work."""


class IncompleteError(XgisError):
    """Some tiles of a pyramid could not be drawn. `failed` has the first thousand, each with its error."""

    def __init__(self, message: str, failed: Mapping[Any, XgisError] | None = None) -> None:
        super().__init__(message)
        self.failed = failed or {}


class OwnershipError(XgisError):
    """A render pass broke one of the frame's rules on clearing, storing depth or resolving."""


class CyclicDependencyError(XgisError):
    """Render passes wait for each other. `cycle` has their labels, in order."""

    def __init__(self, cycle: tuple[str, ...]) -> None:
        super().__init__(f"render passes depend on each other: {' -> '.join((*cycle, cycle[0]))}")
        self.cycle = cycle


class XgisWarning(UserWarning):
    """Something was left out of the picture. If it was several things of a kind, `names` has them."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(f"{message}: {', '.join(map(repr, names))}" if names else message)
        self.message, self.names = message, names


class Reporter:
    """One map's policy for problems that it could draw past. Each warning is given once."""

    def __init__(self, on_error: Literal["raise", "warn"] = "raise") -> None:
        if on_error not in ("raise", "warn"):
            raise XgisError(f'on_error must be "raise" or "warn", not {on_error!r}')
        self._raises = on_error == "raise"
        self.said: dict[Hashable, XgisWarning] = {}
        self._named: set[tuple[str, str]] = set()

    def error(self, error: XgisError) -> None:
        """Raise `error`, or warn and return if the user chose to carry on."""
        if self._raises:
            raise error
        self.warn(str(error))

    def warn(self, message: str, about: Hashable = None) -> None:
        """Warnings that are `about` the same thing count as one, however they are worded."""
        if (about := about or message) not in self.said:
            self._give(XgisWarning(message), about)

    def warn_of(self, message: str, names: Collection[str]) -> None:
        """One warning for those of `names` that have not yet followed this message."""
        new = sorted(name for name in names if (message, name) not in self._named)
        if given := new[: _WARNINGS - len(self._named)]:
            self._named.update((message, name) for name in given)
            self._give(XgisWarning(message, given), (message, given[0]))
        if len(given) < len(new):
            self.warn(f"this map has named {_WARNINGS:,} things in warnings, and will name no more")

    def repeat(self, warning: XgisWarning) -> None:
        """Give another process's warning, less what has been said here."""
        if warning.names:
            self.warn_of(warning.message, warning.names)
        else:
            self.warn(warning.message)

    def _give(self, warning: XgisWarning, about: Hashable) -> None:
        if len(self.said) == _WARNINGS:
            warning = XgisWarning(f"this map has given {_WARNINGS:,} warnings, and will give no more")
        if len(self.said) <= _WARNINGS:
            self.said[about] = warning
            warnings.warn(warning, stacklevel=3)
