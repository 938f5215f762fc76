import contextlib
import itertools

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.frame.steps import Step
from xgis_py import CyclicDependencyError, XgisError
from xgis_py.extend import COLOR, DEPTH, OUTPUT, topo_sort
from xgis_py.frame.chain import Chain
from xgis_py.passes import CHAIN

RESOURCES = st.lists(st.sampled_from([COLOR, DEPTH, OUTPUT, "own"]), max_size=2, unique=True).map(tuple)
BUILT_IN = [it.label for it in CHAIN]


@st.composite
def steps(draw, dependencies=1, known=()):
    labels = [f"p{index}" for index in range(draw(st.integers(1, 7)))]
    needs = st.lists(st.sampled_from([*labels, *known]), max_size=dependencies).map(tuple)
    return [Step(label, draw(RESOURCES), draw(RESOURCES), draw(needs)) for label in labels]


def labels(passes):
    return [it.label for it in passes]


def must_precede(passes):
    """Every pair that has an order: two passes that share a resource which one writes, or a dependency."""
    pairs = {
        (first.label, second.label)
        for first, second in itertools.combinations(passes, 2)
        if {*first.writes} & {*second.reads, *second.writes} or {*first.reads} & {*second.writes}
    }
    return pairs | {(label, it.label) for it in passes for label in it.depends_on}


@given(steps())
def test_an_order_respects_every_edge_and_a_cycle_is_a_real_one(passes):
    edges = must_precede(passes)
    try:
        order = labels(topo_sort(passes))
    except CyclicDependencyError as error:
        cycle = error.cycle
        assert len(set(cycle)) == len(cycle)
        assert all((needed, waiting) in edges for waiting, needed in itertools.pairwise([*cycle, cycle[0]]))
    else:
        assert sorted(order) == labels(passes)
        assert all(order.index(first) < order.index(second) for first, second in edges)


@given(steps(dependencies=0))
def test_resources_alone_move_nothing(passes):
    assert list(topo_sort(passes)) == passes


@given(steps(dependencies=2), st.permutations("abcdefg"))
def test_the_order_depends_on_nothing_but_the_graph(passes, letters):
    names = dict(zip(labels(passes), letters, strict=False))
    twins = [
        Step(names[it.label], it.reads[::-1], it.writes[::-1], tuple(map(names.get, it.depends_on[::-1])))
        for it in passes
    ]

    def outcome(these):
        try:
            return labels(topo_sort(these))
        except CyclicDependencyError as error:
            return list(error.cycle)

    assert outcome(twins) == [names[label] for label in outcome(passes)]


@given(st.integers(2, 7), st.data())
def test_depends_on_moves_a_pass_to_just_after_its_latest_dependency(count, data):
    others = [Step(f"p{index}", writes=(COLOR,)) for index in range(count)]
    needs = data.draw(st.lists(st.sampled_from(labels(others)), min_size=1))
    others.insert(data.draw(st.integers(0, count)), Step("mover", depends_on=tuple(needs)))
    order = labels(topo_sort(others))
    assert order[order.index("mover") - 1] == max(needs)


def test_a_reader_stays_between_its_two_writers():
    first, second, late = Step("first", writes=("x",)), Step("second", writes=("x",)), Step("late")
    held_back = Step("reader", reads=("x",), depends_on=("late",))
    assert labels(topo_sort([first, held_back, second, late])) == ["first", "late", "reader", "second"]
    drawn_forward = Step("reader", reads=("x",), depends_on=("late",))
    assert labels(topo_sort([late, first, drawn_forward, second])) == ["late", "first", "reader", "second"]


@given(st.integers(1, 5), st.randoms())
def test_a_cycle_names_exactly_the_passes_on_it(length, random):
    ring = [Step(f"r{index}", depends_on=(f"r{(index + 1) % length}", "before")) for index in range(length)]
    passes = [*ring, Step("before"), Step("behind", depends_on=("r0",)), Step("apart")]
    random.shuffle(passes)
    with pytest.raises(CyclicDependencyError) as caught:
        topo_sort(passes)
    start = caught.value.cycle.index("r0")
    assert list(caught.value.cycle[start:] + caught.value.cycle[:start]) == labels(ring)


@given(steps(known=BUILT_IN), st.data())
def test_nothing_that_users_add_reorders_the_built_in_passes(passes, data):
    chain = Chain(CHAIN)
    for it in passes:
        with contextlib.suppress(XgisError):
            chain.add(it, data.draw(st.sampled_from([None, *labels(chain.order)])))
    assume(len(chain.order) > len(CHAIN))
    assert [label for label in labels(chain.order) if label in BUILT_IN] == BUILT_IN
    assert chain.order[0].label == "background"
    drawing = [index for index, it in enumerate(chain.order) if COLOR in it.writes]
    assert all(OUTPUT not in (*it.reads, *it.writes) for it in chain.order[: drawing[-1]])
