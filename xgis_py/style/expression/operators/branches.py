"""Operators that decide: a row is not harmed by a failure in a branch that it does not take."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, Gapped, align, pack
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.choice import Labels, choose, first_true
from xgis_py.style.expression.node import READS_IMAGES, Node, literal, make, per_value
from xgis_py.style.expression.types import BOOLEAN, VALUE, Type
from xgis_py.style.expression.values import NUMBERS, Image, describe, type_of


def parse_outputs(call: Call, indices: Sequence[int], gives: Type | None) -> list[Node]:
    """Branches, which all have the type `gives`, or failing that the type of the first."""
    outputs = []
    for index in indices:
        outputs.append(call.arg(index, gives))
        gives = gives or outputs[0].type
    return outputs


def branch_outputs(node: Node) -> tuple[Node, ...]:
    """What a `case`, `match` or `coalesce` chooses among. Empty for any other node."""
    if node.run is _run_case:
        return node.args[len(node.args) // 2 :]
    return node.args[1:] if node.run is _run_match else node.args if node.run is run_coalesce else ()


def case(tests: Sequence[Node], outputs: Sequence[Node], gives: Type) -> Node:
    """There is one more output than tests: the last is for rows that pass none."""
    return make(_run_case, gives, (*tests, *outputs)) if tests else outputs[0]


def _case(call: Call) -> Node:
    last = call.needs(3, math.inf)
    if last % 2 == 0:
        raise call.error('"case" takes pairs of a test and an output, then a fallback')
    tests = [call.arg(index, BOOLEAN) for index in range(1, last, 2)]
    outputs = parse_outputs(call, [*range(2, last, 2), last], call.wanted)
    return case(tests, outputs, call.wanted or outputs[0].type)


def _run_case(node: Node, context: Context) -> Batch:
    count = len(node.args) // 2
    return choose(first_true(map(context.evaluate, node.args[:count])), node.args[count:], context)


def match(
    subject: Node, groups: Sequence[Sequence[str | float]], outputs: Sequence[Node], gives: Type
) -> Node:
    """There is one more output than groups of labels: the last is for rows in none."""
    return make(_run_match, gives, (subject, *outputs), Labels(groups))


def _match(call: Call) -> Node:
    last = call.needs(4, math.inf)
    if last % 2:
        raise call.error('"match" takes an input, pairs of labels and an output, then a fallback')
    groups = [group if isinstance(group, list) else [group] for group in call.json[2:last:2]]
    seen: set[Any] = set()
    for index, group in enumerate(groups, 1):
        if not group:
            raise call.error("a branch needs at least one label", 2 * index)
        for label in group:
            if type(label) is not str and not (
                type(label) in NUMBERS and abs(label) < 2**53 and label % 1 == 0
            ):
                raise call.error(f"a label must be a string or an integer, not {describe(label)}", 2 * index)
            if isinstance(label, str) != isinstance(groups[0][0], str):
                raise call.error("labels must be all strings or all numbers", 2 * index)
            if label in seen:
                raise call.error(f"the label {describe(label)} is used twice", 2 * index)
            seen.add(label)
    outputs = parse_outputs(call, [*range(3, last, 2), last], call.wanted)
    subject, labelled = call.arg(1), type_of(groups[0][0])
    if subject.type not in (VALUE, labelled):
        raise call.error(f"expected {labelled}, like the labels, found {subject.type}", 1)
    return match(subject, groups, outputs, call.wanted or outputs[0].type)


def _run_match(node: Node, context: Context) -> Batch:
    return choose(node.data.find(context.evaluate(node.args[0])), node.args[1:], context)


def _coalesce(call: Call) -> Node:
    gives, args = call.wanted, []
    for index in range(1, call.needs(1, math.inf) + 1):
        # A conversion would turn null into a failure, so it is left for the result.
        args.append(call.arg(index, gives, convert=False))
        gives = gives or args[0].type
    if gives is None or not all(gives.accepts(arg.type) for arg in args if call.expected):
        gives = VALUE
    if args[-1].reads & READS_IMAGES:
        args.append(per_value(_first_image_name, VALUE, *args))
    return make(run_coalesce, gives, args)


def run_coalesce(node: Node, context: Context) -> Batch:
    if len(node.args) == 1:
        return context.evaluate(node.args[0])
    tests = (_present(context.evaluate(arg)) for arg in node.args[:-1])
    return choose(first_true(tests), node.args, context)


def _present(batch: Batch) -> Batch:
    if isinstance(batch, Gapped):
        return Batch(~np.isnan(batch.numbers), batch.codes)
    if batch.values.dtype.hasobject:
        present = [it.available if type(it) is Image else it is not None for it in batch.values.tolist()]
        return Batch(pack(present, BOOLEAN), batch.codes, batch.failed)
    return Batch(
        np.ones(1 if batch.failed is None else len(batch.values), np.bool_), batch.codes, batch.failed
    )


def _first_image_name(*values: Any) -> str | None:
    """When no image is available, the first is the one to ask for."""
    return next((value.name for value in values if type(value) is Image), None)


def all_of(args: Sequence[Node]) -> Node:
    return make(_run_logic, BOOLEAN, args, True) if args else literal(True)


def any_of(args: Sequence[Node]) -> Node:
    return make(_run_logic, BOOLEAN, args, False) if args else literal(False)


def _run_logic(node: Node, context: Context) -> Batch:
    """`node.data` is the answer that lets a row go on to the next argument."""
    goes_on, batches = node.data, []
    for arg in node.args:
        batch = context.evaluate(arg)
        if not batch.lone or batch.failed is not None:
            batches.append(batch)
        elif batch.values[0] != goes_on:
            if not any(earlier.failed is not None for earlier in batches):
                return batch
            batches.append(batch)
            break
    if not batches:
        return Batch(pack([goes_on], BOOLEAN))
    aligned, codes = align(batches)
    values, failed = aligned[0].values, aligned[0].failed
    for batch in aligned[1:]:
        if batch.failed is not None:
            reached = batch.failed & (values == goes_on)
            failed = reached if failed is None else failed | reached
        values = values & batch.values if goes_on else values | batch.values
    if failed is not None and len(failed) != len(values):
        failed = failed.repeat(len(values))
    return Batch(values, codes, failed)


def negation(arg: Node) -> Node:
    return make(_run_not, BOOLEAN, (arg,))


def _not(call: Call) -> Node:
    call.needs(1)
    return negation(call.arg(1, BOOLEAN))


def _run_not(node: Node, context: Context) -> Batch:
    batch = context.evaluate(node.args[0])
    return Batch(~batch.values, batch.codes, batch.failed)


def first_valid(attempts: Sequence[Node], inputs: Sequence[Node] = ()) -> Node:
    """The first attempt that does not fail. With `inputs`, a failure of an attempt's own input is final."""
    tests = [
        make(_run_succeeds, BOOLEAN, (attempt, *inputs[index : index + 1]))
        for index, attempt in enumerate(attempts[:-1])
    ]
    return case(tests, attempts, attempts[0].type)


def _run_succeeds(node: Node, context: Context) -> Batch:
    batches = list(map(context.evaluate, node.args))
    if batches[0].failed is None:
        return Batch(np.ones(1, np.bool_))
    flags = [_failures(batch) for batch in batches]
    aligned, codes = align(flags)
    attempt, *given = np.broadcast_arrays(*(flag.values for flag in aligned))
    return Batch(~attempt, codes, given[0] if given else None)


def _failures(batch: Batch) -> Batch:
    return Batch(np.zeros(1, np.bool_)) if batch.failed is None else Batch(batch.failed, batch.codes)


FORMS: dict[str, Form] = {
    "case": _case,
    "match": _match,
    "coalesce": _coalesce,
    "all": lambda call: all_of(call.args(BOOLEAN)),
    "any": lambda call: any_of(call.args(BOOLEAN)),
    "!": _not,
}
