import contextlib
import gzip
import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import brotli
import pytest
import zstandard

from xgis_py.errors import LimitError, Reporter, SourceError
from xgis_py.geo.tile import TileID
from xgis_py.sources import http
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.http_cache import DiskCache, Entry
from xgis_py.sources.open import open_source

KEEP = {"Cache-Control": "max-age=600"}


@pytest.mark.parametrize("answer", [(404, {}, b"gone"), (204, {}, b""), (200, {}, b"")])
def test_absent(fetcher, server, answer):
    server.routes["/a"] = answer
    assert fetcher.get(f"{server.url}/a") is None
    with pytest.raises(SourceError, match="/a is missing"):
        fetcher.json(f"{server.url}/a")


@pytest.mark.parametrize(
    "failure", [(500, {}, b""), (429, {}, b""), None, (200, {"Content-Length": 9}, b"cut")]
)
def test_passing_failures_are_tried_again(fetcher, server, failure):
    server.routes["/a"] = [failure, failure, b"data"]
    assert fetcher.get(f"{server.url}/a") == b"data"
    assert server.requests[0].headers["User-Agent"].startswith("xgis/")


@pytest.mark.parametrize(("status", "tries"), [(503, http.TRIES), (401, 1), (403, 1)])
def test_a_failure_names_the_tile_and_is_not_remembered(source, server, status, tries):
    server.routes["/1/0/1"] = [(status, KEEP, b"")] * tries + [(204, {}, b"")]
    opened = source("vector", tiles=[server.url + "/{z}/{x}/{y}"])
    with pytest.raises(SourceError, match=f"source 's', tile 1/0/1: .*HTTP {status}"):
        opened.load(TileID(1, 0, 1))
    assert len(server.requests) == tries
    assert opened.load(TileID(1, 0, 1)) is None


def test_pauses_grow_and_follow_retry_after(fetcher, server, monkeypatch):
    pauses = []
    monkeypatch.setattr(fetcher._connection.client()._closed, "wait", pauses.append)
    server.routes["/a"] = [(500, {}, b""), (500, {}, b""), (429, {"Retry-After": "7"}, b""), b"data"]
    assert fetcher.get(f"{server.url}/a") == b"data"
    assert pauses[0] < pauses[1] < pauses[2] == 7


def test_a_wait_past_the_deadline_is_not_begun(fetcher, server):
    server.routes["/a"] = 429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, b""
    with pytest.raises(SourceError, match=r"HTTP 429.*1 try"):
        fetcher.get(f"{server.url}/a")


@pytest.mark.usefixtures("fetcher")
def test_a_silent_server_meets_the_deadline(server):
    over = threading.Event()
    server.routes["/a"] = lambda _: over.wait(20) and None
    with contextlib.closing(Fetcher(timeout=0.1)) as hasty, pytest.raises(SourceError, match="timed out"):
        hasty.get(f"{server.url}/a")
    over.set()


def test_closing_ends_a_wait(fetcher, server):
    asked = threading.Event()
    server.routes["/a"] = lambda _: asked.set() or (503, {"Retry-After": "50"}, b"")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(fetcher.get, f"{server.url}/a")
        asked.wait(10)
        fetcher.close()
        assert isinstance(waiting.exception(20), SourceError)
    with pytest.raises(SourceError, match="closed"):
        fetcher.get(f"{server.url}/a")


def test_the_limit_per_host(fetcher, server):
    inside, seen, together = [], [], threading.Barrier(http.CONNECTIONS_PER_HOST)

    def answer(request):
        inside.append(request)
        together.wait(10)
        threading.Event().wait(0.05)  # time for a request past the limit to arrive
        seen.append(len(inside))
        inside.remove(request)
        return b"data"

    server.routes["/a"] = answer
    with ThreadPoolExecutor(18) as pool:
        assert set(pool.map(fetcher.get, [f"{server.url}/a"] * 18)) == {b"data"}
    assert max(seen) == http.CONNECTIONS_PER_HOST


def test_a_proxy_from_the_environment(fetcher, server, other_server, monkeypatch):
    monkeypatch.setenv("http_proxy", other_server.url)
    other_server.routes[f"{server.url}/a"] = b"by proxy"
    assert fetcher.get(f"{server.url}/a") == b"by proxy"


def test_headers_stay_with_the_hosts_that_the_source_names(fetcher, server, other_server):
    server.routes["/a.json"] = b'{"tiles": ["/{z}", "%b/{z}"]}' % other_server.url.encode()
    server.routes["/1"] = 302, {"Location": f"{other_server.url}/moved"}, b""
    with contextlib.closing(Fetcher(headers={"s": {"X-Key": "secret"}})) as own:
        opened = open_source("s", {"type": "vector", "url": f"{server.url}/a.json"}, own, None, Reporter())
        opened.load(TileID(1, 0, 0)), opened.load(TileID(1, 1, 0)), own.get(f"{server.url}/other")
    assert [request.headers["X-Key"] for request in server.requests] == ["secret", "secret", None]
    assert [(r.path, r.headers["X-Key"]) for r in other_server.requests] == [("/moved", None), ("/1", None)]


def test_tokens_stay_out_of_errors_logs_and_the_cache(fetcher, server, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    token = "s3cr3t"
    server.routes |= {"/good": (200, KEEP, b"data"), "/bad": (403, {}, b"")}
    origin = server.url.replace("//", f"//me:{token}@")
    fetcher.get(f"{origin}/good?key={token}")
    with pytest.raises(SourceError) as caught:
        fetcher.get(f"{origin}/bad?key={token}")
    [file] = (tmp_path / "cache/http").iterdir()
    assert token not in f"{traceback.format_exception(caught.value)}{caplog.text}{file}{file.read_bytes()}"


def test_redirects_end_and_stay_on_http(fetcher, server, tmp_path):
    (tmp_path / "file").write_text("private")
    server.routes["/loop"] = 301, {"Location": "loop"}, b""
    server.routes["/file"] = 302, {"Location": (tmp_path / "file").as_uri()}, b""
    for path, message in (("loop", "too many"), ("file", "bad URL")):
        with pytest.raises(SourceError, match=message):
            fetcher.get(f"{server.url}/{path}")


@pytest.mark.parametrize(
    ("coding", "pack"),
    [("identity", bytes), ("gzip", gzip.compress), ("br", brotli.compress), ("zstd", zstandard.compress)],
)
def test_codings_and_the_size_limit(fetcher, server, coding, pack):
    server.routes["/a"] = 200, {"Content-Encoding": coding}, pack(bytes(5000))
    assert fetcher.get(f"{server.url}/a", 5000) == bytes(5000)
    with pytest.raises(LimitError):
        fetcher.get(f"{server.url}/a", 4999)


@pytest.mark.parametrize(
    ("headers", "conditions"),
    [
        (KEEP, [None]),
        ({"Expires": "Fri, 01 Jan 2100 00:00:00 GMT"}, [None]),
        ({"ETag": '"1"'}, [None, '"1"']),
        ({"ETag": '"1"', "Cache-Control": "no-cache, max-age=600"}, [None, '"1"']),
        ({"ETag": '"1"', "Age": "700", **KEEP}, [None, '"1"']),
        ({"ETag": '"1"', "Cache-Control": "no-store"}, [None, None]),
        ({}, [None, None]),
    ],
)
def test_the_cache_follows_the_server(fetcher, server, headers, conditions):
    server.routes["/a"] = 200, headers, b"data"
    with contextlib.closing(Fetcher()) as second:
        assert fetcher.get(f"{server.url}/a") == second.get(f"{server.url}/a") == b"data"
    assert [request.headers["If-None-Match"] for request in server.requests] == conditions


def test_a_damaged_or_unwritable_cache_only_misses(fetcher, server, tmp_path):
    server.routes["/a"] = 200, KEEP, b"data"
    fetcher.get(f"{server.url}/a")
    [file] = (tmp_path / "cache/http").iterdir()
    file.write_bytes(file.read_bytes()[:9])
    assert fetcher.get(f"{server.url}/a") == b"data"
    blocked = DiskCache(file / "folder", 10**6)
    blocked.put("key", Entry(b"data", storable=True))
    assert blocked.get("key") is None


def test_the_cache_keeps_to_its_size(tmp_path):
    cache = DiskCache(tmp_path, 200_000)
    for number in range(100):
        cache.put(str(number), Entry(bytes(10_000), storable=True))
        assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 200_000
    assert cache.get("99") and not cache.get("0")
