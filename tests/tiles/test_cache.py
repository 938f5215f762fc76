import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from xgis_py.tiles.cache import Cache

MEGABYTE = 1 << 20


def megabyte():
    return SimpleNamespace(nbytes=MEGABYTE)


def test_the_oldest_go_first_but_never_those_in_use():
    released = []
    cache = Cache(int(2.5 * MEGABYTE), released.append)
    values = [cache.obtain(key, megabyte) for key in range(4)]
    cache.trim()
    assert released == []
    cache.get(0)
    cache.trim()
    assert [cache.get(key) is not None for key in range(4)] == [True, False, False, True]
    assert list(map(id, released)) == [id(values[1]), id(values[2])]


def test_threads_that_ask_together_share_one_value():
    cache, together, made = Cache(MEGABYTE), threading.Barrier(6), []

    def make():
        made.append(megabyte())
        threading.Event().wait(0.05)
        return made[-1]

    def ask(_):
        together.wait()
        return id(cache.obtain("key", make))

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(ask, range(6))) == {id(made[0])}
    assert len(made) == 1


def test_a_failure_is_not_remembered():
    cache = Cache(MEGABYTE)
    with pytest.raises(ZeroDivisionError):
        cache.obtain("key", lambda: 1 / 0)
    assert cache.obtain("key", megabyte).nbytes == MEGABYTE
