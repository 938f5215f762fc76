"""The three rules that keep passes from spoiling each other's work.

1. Only `background` clears the main colour target, once. Everyone else loads it.
2. Depth is stored exactly when something later in the frame loads it.
3. With multisampling exactly one pass resolves: the last that writes colour, in its last scope on it.
   Without multisampling nobody does.
"""

from typing import NoReturn

from xgis_py.errors import OwnershipError

_RULES = {1: "only background clears colour", 2: "depth is stored when it is loaded", 3: "one pass resolves"}


class Ownership:
    """Follows one frame's scopes, and raises at the first that breaks a rule."""

    def __init__(self, resolve_owner: str | None) -> None:
        self._resolve_owner = resolve_owner
        self._cleared = False
        self._resolved_by: str | None = None
        self._depth_stored_by: str | None = None
        self._depth_discarded_by: str | None = None

    @property
    def depth_is_stored(self) -> bool:
        return self._depth_stored_by is not None

    def write_color(self, label: str, clears: bool, resolves: bool) -> None:
        if clears and label != "background":
            _broken(1, label, "clears the main colour target")
        if clears and self._cleared:
            _broken(1, label, "clears the main colour target a second time")
        if not clears and not self._cleared:
            _broken(1, label, "loads the main colour target before background has cleared it")
        if self._resolved_by:
            _broken(3, label, f"writes colour after {self._resolved_by!r} has resolved it")
        if resolves and self._resolve_owner is None:
            _broken(3, label, "resolves a frame that is not multisampled")
        if resolves and label != self._resolve_owner:
            _broken(3, label, f"resolves, but the resolve owner is {self._resolve_owner!r}")
        self._cleared = True
        self._resolved_by = label if resolves else None

    def use_depth(self, label: str, loads: bool, stores: bool) -> None:
        if loads and not self._depth_stored_by:
            lost = f"{self._depth_discarded_by!r} discarded" if self._depth_discarded_by else "nobody stored"
            _broken(2, label, f"loads depth that {lost}")
        if not loads and self._depth_stored_by:
            _broken(2, label, f"clears depth that {self._depth_stored_by!r} stored for later")
        self._depth_stored_by, self._depth_discarded_by = (label, None) if stores else (None, label)

    def end_pass(self, label: str, depth_is_read_later: bool) -> None:
        if self._depth_stored_by and not depth_is_read_later:
            _broken(2, self._depth_stored_by, "stores depth that no later pass reads")
        if self._depth_discarded_by == label and depth_is_read_later:
            _broken(2, label, "discards depth that a later pass reads")
        if label == self._resolve_owner and not self._resolved_by:
            _broken(3, label, "is the resolve owner, but did not resolve")


def _broken(rule: int, label: str, deed: str) -> NoReturn:
    raise OwnershipError(f"pass {label!r} {deed} (rule {rule}: {_RULES[rule]})")
