"""The three rules that keep passes from spoiling each other's work.

1. Only `background` clears the main colour target, once. Everyone else loads it.
2. Depth is stored exactly when something later in the frame loads it.
3. With multisampling exactly one pass resolves: the last that writes colour, in its last scope on it.
   Without multisampling nobody does.

They rest on what each pass says that it reads and writes, so a pass is held to that too.
"""

from typing import NoReturn

from xgis_py.errors import OwnershipError
from xgis_py.frame.render_pass import COLOR, DEPTH, RenderPass

_RULES = {1: "only background clears colour", 2: "depth is stored when it is loaded", 3: "one pass resolves"}


class Ownership:
    """Follows one frame's scopes, and raises at the first that breaks a rule."""

    _running: RenderPass

    def __init__(self, resolve_owner: str | None) -> None:
        self._resolve_owner = resolve_owner
        self._cleared = False
        self._resolved_by: str | None = None
        self._depth_stored_by: str | None = None
        self._depth_discarded_by: str | None = None
        self._depth_sampled_by: str | None = None  # since it was last stored

    @property
    def depth_is_stored(self) -> bool:
        return self._depth_stored_by is not None

    def start_pass(self, render_pass: RenderPass) -> None:
        self._running = render_pass

    def declares(self, resource: str) -> bool:
        return resource in self._running.reads or resource in self._running.writes

    def write(self, resource: str) -> None:
        if resource not in self._running.writes:
            self._undeclared("writes", resource, "writes")

    def sample(self, resource: str) -> None:
        if resource not in self._running.reads:
            self._undeclared("samples", resource, "reads")
        if resource == DEPTH:
            self._require_depth("samples")
            self._depth_sampled_by = self._running.label

    def write_color(self, clears: bool, resolves: bool) -> None:
        label = self._running.label
        if clears and label != "background":
            _broken(1, label, "clears the main colour target")
        if clears and self._cleared:
            _broken(1, label, "clears the main colour target a second time")
        if not clears and not self._cleared:
            _broken(1, label, "loads the main colour target before background has cleared it")
        self.write(COLOR)
        if self._resolved_by:
            _broken(3, label, f"writes colour after {self._resolved_by!r} has resolved it")
        if resolves and self._resolve_owner is None:
            _broken(3, label, "resolves a frame that is not multisampled")
        if resolves and label != self._resolve_owner:
            _broken(3, label, f"resolves, but the resolve owner is {self._resolve_owner!r}")
        self._cleared = True
        self._resolved_by = label if resolves else None

    def use_depth(self, loads: bool, stores: bool) -> None:
        label = self._running.label
        if loads:
            self._require_depth("loads")
        elif self._depth_stored_by:
            _broken(2, label, f"clears depth that {self._depth_stored_by!r} stored for later")
        if not self.declares(DEPTH):
            self._undeclared("attaches", DEPTH, "reads")
        self._depth_stored_by, self._depth_discarded_by = (label, None) if stores else (None, label)
        self._depth_sampled_by = None

    def end_pass(self, depth_is_read_later: bool) -> None:
        label = self._running.label
        if self._depth_stored_by and not depth_is_read_later:
            if self._depth_sampled_by != label:
                idle = f"says that it reads depth, but leaves unread what {self._depth_stored_by!r} stored"
                own = self._depth_stored_by == label
                _broken(2, label, "stores depth that no later pass reads" if own else idle)
            self._depth_stored_by, self._depth_discarded_by = None, label
        if self._depth_discarded_by == label and depth_is_read_later:
            _broken(2, label, "discards depth that a later pass reads")
        if label == self._resolve_owner and not self._resolved_by:
            _broken(3, label, "is the resolve owner, but did not resolve")

    def _require_depth(self, verb: str) -> None:
        if not self._depth_stored_by:
            lost = f"{self._depth_discarded_by!r} discarded" if self._depth_discarded_by else "nobody stored"
            _broken(2, self._running.label, f"{verb} depth that {lost}")

    def _undeclared(self, verb: str, resource: str, member: str) -> NoReturn:
        raise OwnershipError(
            f"pass {self._running.label!r} {verb} {resource}, but does not list it in `{member}`"
        )


def _broken(rule: int, label: str, deed: str) -> NoReturn:
    raise OwnershipError(f"pass {label!r} {deed} (rule {rule}: {_RULES[rule]})")
