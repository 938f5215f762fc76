"""Parsed expressions. Equal ones are the same object, so a context can remember results by identity."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from xgis_py.style.expression.batch import Array, Batch, failure, over_arrays, over_values, pack
from xgis_py.style.expression.types import Type
from xgis_py.style.expression.values import type_of

if TYPE_CHECKING:
    from xgis_py.style.context import Context

# What an expression depends on, as bits.
READS_ZOOM = 1
READS_FEATURE = 2
READS_STATE = 4
READS_ALL_COLUMNS = 8
READS_IMAGES = 16
READS_OTHER = 32  # a ramp, an accumulator or the supported scripts
HAS_ZOOM_CURVE = 64

Run = Callable[["Node", "Context"], Batch]


class Node:
    """An operator and its arguments. Make one with `make`, `literal`, `per_value` or `per_array`."""

    __slots__ = ("__weakref__", "args", "columns", "constant", "data", "depth", "reads", "run", "type")

    def __init__(self, run: Run, gives: Type, args: tuple["Node", ...], data: Any, reads: int) -> None:
        self.run = run
        self.type = gives
        self.args = args
        self.data = data
        self.reads = reads
        self.columns: frozenset[str] = frozenset([data.name] if isinstance(data, Named) else ())
        self.depth = 1
        for arg in args:
            self.reads |= arg.reads
            self.columns |= arg.columns
            self.depth = max(self.depth, arg.depth + 1)
        self.constant = Batch(pack([data.value], type_of(data.value))) if isinstance(data, Keyed) else None

    @property
    def value(self) -> Any:
        """What a literal stands for."""
        return self.data.value


class Keyed:
    """A literal's value, hashable, and with true distinct from 1."""

    __slots__ = ("_key", "value")

    def __init__(self, value: Any) -> None:
        self.value = value
        self._key = repr(value)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self._key == other._key


class Named(str):
    """As a node's data, the feature property that it reads."""

    @property
    def name(self) -> str:
        return str(self)


_NODES: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()
_LOCK = threading.Lock()


def make(run: Run, gives: Type, args: Sequence[Node] = (), data: Hashable = None, reads: int = 0) -> Node:
    """The one node with these parts. `reads` is what it depends on besides its arguments."""
    key = (run, gives, tuple(args), data)
    with _LOCK:
        node = _NODES.get(key)
        if node is None:
            node = _NODES[key] = Node(*key, reads)
    return node


def literal(value: Any, gives: Type | None = None) -> Node:
    return make(_run_failure, gives or type_of(value), (), Keyed(value))  # never run: it has a constant


def failing(gives: Type) -> Node:
    """A node that fails for every row."""
    return make(_run_failure, gives)


def per_value(function: Callable[..., Any], gives: Type, *args: Node) -> Node:
    """A node that calls a Python function for each distinct row of its arguments."""
    return make(_run_per_value, gives, args, function)


def per_array(function: Callable[..., Array], gives: Type, *args: Node) -> Node:
    """A node that calls a numpy function on its arguments."""
    return make(_run_per_array, gives, args, function)


def _run_failure(node: Node, context: "Context") -> Batch:
    return failure(node.type)


def _run_per_value(node: Node, context: "Context") -> Batch:
    return over_values(node.data, node.type, list(map(context.evaluate, node.args)))


def _run_per_array(node: Node, context: "Context") -> Batch:
    batches = list(map(context.evaluate, node.args))
    with np.errstate(all="ignore"):
        return over_arrays(node.data, batches)
