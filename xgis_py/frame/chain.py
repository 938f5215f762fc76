"""The built-in passes, with those that the user has put among them."""

from collections.abc import Collection, Sequence

from xgis_py.errors import XgisError
from xgis_py.frame.render_pass import COLOR, OUTPUT, RenderPass
from xgis_py.frame.topo_sort import topo_sort


class Chain:
    """It is sorted when it changes. A change that is refused leaves it as it was."""

    def __init__(self, built_in: Sequence[RenderPass]) -> None:
        self.built_in = tuple(it.label for it in built_in)
        self._sort(list(built_in))

    def add(self, render_pass: RenderPass, after: str | None = None) -> None:
        """Insert it just after the pass called `after`, by default the last."""
        _check(render_pass)
        index = len(self._inserted) if after is None else self._index(after) + 1
        # The output is made from the finished colour, and the last built-in pass stands between the two.
        divide = self._index(self.built_in[-1])
        if COLOR in render_pass.writes:
            index = min(index, divide)
        elif _uses_output(render_pass):
            index = max(index, divide + 1)
        self._sort([*self._inserted[:index], render_pass, *self._inserted[index:]])

    def remove(self, label: str) -> None:
        index = self._index(label)
        if label in self.built_in:
            raise XgisError(f"pass {label!r} is built in, and cannot be removed")
        if waiting := [it.label for it in self._inserted if label in it.depends_on]:
            raise XgisError(f"pass {label!r} cannot be removed while {waiting[0]!r} depends on it")
        self._sort(self._inserted[:index] + self._inserted[index + 1 :])

    def _sort(self, inserted: list[RenderPass]) -> None:
        self.order, self._inserted = topo_sort(inserted), inserted
        self.edition = object()
        """New at each change, so that a pass never finds what an earlier one with its label left."""

    def _index(self, label: str) -> int:
        labels = [it.label for it in self._inserted]
        if label not in labels:
            raise XgisError(f"there is no pass {label!r}; the passes are {', '.join(labels)}")
        return labels.index(label)


def _check(render_pass: RenderPass) -> None:
    if isinstance(render_pass, type):
        raise XgisError(f"expected a render pass, not the class {render_pass.__name__}: make an instance")
    members = ("label", "reads", "writes", "depends_on", "should_run", "execute")
    if missing := [name for name in members if not hasattr(render_pass, name)]:
        raise XgisError(f"{render_pass!r} is not a render pass: it lacks {', '.join(missing)}")
    label: object = render_pass.label
    if not label or not isinstance(label, str):
        raise XgisError(f"a pass's label is a string that is not empty, not {label!r}")
    for name in ("reads", "writes", "depends_on"):
        names = getattr(render_pass, name)
        listed = isinstance(names, Collection) and not isinstance(names, str)
        if not listed or not all(isinstance(it, str) for it in names):
            raise XgisError(f"pass {label!r}: {name} must be a tuple of strings, not {names!r}")
    if COLOR in render_pass.writes and _uses_output(render_pass):
        raise XgisError(f"pass {label!r} writes color and uses output, which is made from the finished color")


def _uses_output(render_pass: RenderPass) -> bool:
    return OUTPUT in render_pass.reads or OUTPUT in render_pass.writes
