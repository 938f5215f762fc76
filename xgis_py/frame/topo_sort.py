"""Ordering passes by what they read and write."""

from collections import defaultdict
from collections.abc import Sequence

from xgis_py.errors import CyclicDependencyError, XgisError
from xgis_py.frame.render_pass import RenderPass


def topo_sort(passes: Sequence[RenderPass]) -> tuple[RenderPass, ...]:
    """The order to run `passes` in, given in the order of their insertion (Kahn's algorithm).

    A resource's writers keep their order, and each reader stays between the writers that it was inserted
    between. A pass with `depends_on` follows its latest dependency as closely as that allows. Ties go to
    insertion order.
    """
    needs = _dependencies(passes)
    waits = [own | shared for own, shared in zip(needs, _resource_edges(passes), strict=True)]
    places: dict[int, int] = {}

    def urgency(index: int) -> tuple[int, int]:
        return -max((places[it] for it in needs[index]), default=-1), index

    while left := [index for index in range(len(passes)) if index not in places]:
        ready = [index for index in left if waits[index] <= places.keys()]
        if not ready:
            cycle = _cycle({index: waits[index] - places.keys() for index in left})
            raise CyclicDependencyError(tuple(passes[index].label for index in cycle))
        places[min(ready, key=urgency)] = len(places)
    return tuple(passes[index] for index in places)


def _dependencies(passes: Sequence[RenderPass]) -> list[set[int]]:
    indices: dict[str, int] = {}
    for index, it in enumerate(passes):
        if indices.setdefault(it.label, index) != index:
            raise XgisError(f"there is already a pass called {it.label!r}")
    for it in passes:
        if unknown := set(it.depends_on) - indices.keys():
            raise XgisError(
                f"pass {it.label!r} depends on {min(unknown)!r}, which is not among {', '.join(indices)}"
            )
    return [{indices[label] for label in it.depends_on} for it in passes]


def _resource_edges(passes: Sequence[RenderPass]) -> list[set[int]]:
    """For each pass, those that the resources make it wait for."""
    writer: defaultdict[str, set[int]] = defaultdict(set)  # the latest, if there is one
    readers: defaultdict[str, set[int]] = defaultdict(set)  # since that writer
    edges = []
    for index, it in enumerate(passes):
        earlier: set[int] = set()
        for resource in it.reads:
            earlier |= writer[resource]
            readers[resource].add(index)
        for resource in it.writes:
            earlier |= writer[resource] | readers.pop(resource, set())
            writer[resource] = {index}
        edges.append(earlier - {index})
    return edges


def _cycle(waits: dict[int, set[int]]) -> list[int]:
    """Passes that each wait for the next, and the last for the first. All in `waits` wait for another."""
    path = [min(waits)]
    while (following := min(waits[path[-1]])) not in path:
        path.append(following)
    return path[path.index(following) :]
