"""Layout stays on the drawing thread, and helpers take only what holds no GIL."""

import contextlib
import threading

import pytest

from xgis_py import SourceError, XgisWarning
from xgis_py.errors import Reporter
from xgis_py.tiles.jobs import HELPERS, Job, Workers, meanwhile


@pytest.fixture
def workers():
    with contextlib.closing(Workers()) as workers:
        yield workers


def fail():
    raise SourceError("the tile is corrupt")


def test_layout_runs_here_while_later_tiles_load_and_other_jobs_run_on_helpers(workers):
    here, loaded, threads = threading.get_ident(), threading.Event(), {}

    def first():
        assert loaded.wait(30)
        return threading.get_ident()

    def job(name, work=threading.get_ident, **options):
        return Job(work, lambda thread: threads.update({name: (thread, threading.get_ident())}), **options)

    jobs = {
        "first": job("first", first, loads={"a": print}),
        "second": job("second", loads={"b": loaded.set}),
        "raster": job("raster"),
        "remote": job("remote", remote=True, loads={"c": fail}),
    }
    workers.complete(jobs, Reporter("raise"))
    assert {name for name, (worker, _) in threads.items() if worker != here} == {"raster", "remote"}
    assert [finisher for _, finisher in threads.values()] == [here] * 4


def test_a_failure_in_either_half_of_a_job_spoils_no_other(workers):
    finished = []
    jobs = {n: Job(lambda n=n: n, finished.append, loads={n: fail}) for n in range(40)}
    jobs[3], jobs[39] = jobs[3]._replace(finish=lambda _: fail()), jobs[39]._replace(work=fail)
    with pytest.warns(XgisWarning, match="corrupt"):
        workers.complete(jobs, Reporter("warn"))
    assert finished == [n for n in range(39) if n != 3]


def test_a_long_call_goes_to_a_helper_only_within_a_job(workers):
    started, threads = threading.Event(), []

    def call():
        started.set()
        return threading.get_ident()

    def work():
        long = meanwhile(call, is_long=True)
        assert started.wait(30)
        return long(), meanwhile(call, is_long=False)()

    workers.complete({0: Job(work, threads.extend, loads={})}, Reporter("raise"))
    threads.append(meanwhile(call, is_long=True)())
    assert [it == threading.get_ident() for it in threads] == [False, True, True]


def test_a_long_call_does_not_wait_for_busy_helpers(workers):
    gate, threads = threading.Event(), []
    for _ in range(HELPERS):
        workers.helpers.submit(gate.wait, 30)
    job = Job(lambda: meanwhile(threading.get_ident, is_long=True)(), threads.append, loads={})
    workers.complete({0: job}, Reporter("raise"))
    gate.set()
    assert threads == [threading.get_ident()]
