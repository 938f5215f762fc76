"""Deadlines, headers and tokens, through the library, the commands and the server."""

import asyncio
import contextlib
import json
import logging
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from click.testing import CliRunner

from tests.drawing import draw, open_map
from tests.robustness.served import QUARTERS, SEA, served
from xgis_py import IncompleteError, SourceError, XgisError, XgisWarning, render_pyramid
from xgis_py.cli import main
from xgis_py.publish.server.app import TileServer
from xgis_py.publish.server.catalog import name_styles
from xgis_py.publish.server.settings import Settings
from xgis_py.sources.patience import Patience
from xgis_py.sources.urls import redact

TOKEN = "opensesame"


def guarded(body):
    return lambda request: body if request.headers["X-Key"] == TOKEN else (401, {}, b"")


def test_a_pictures_requests_share_one_timeout(server):
    def slowly(_):
        time.sleep(0.25)
        return SEA

    server.routes |= {f"/3/{x}/{y}": slowly for x in range(8) for y in range(8)}
    with open_map(served(server.url), zoom=3, size=(4096, 4096), pixel_ratio=0.02, timeout=1) as map_:
        with pytest.raises(SourceError, match=r"tile 3/.*timeout of 1 s"):
            map_.render()
        server.routes = dict.fromkeys(server.routes, SEA)
        map_.resize((1024, 1024))
        assert map_.render()[..., 3].all()


def test_only_waiting_counts_against_the_timeout(monkeypatch):
    now, patience = [0.0], Patience(10)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    patience.start_picture()
    with patience.request(), patience.request():
        now[0] += 4
    now[0] += 100
    with patience.request() as deadline:
        assert deadline == now[0] + 6
    patience.end_picture()
    with patience.request() as deadline:
        assert deadline == now[0] + 10


def test_closing_ends_a_render_that_waits(server):
    asked, over = threading.Event(), threading.Event()
    server.routes |= dict.fromkeys(QUARTERS, lambda _: asked.set() or (over.wait(60) and None))
    map_ = open_map(served(server.url), zoom=1, timeout=600)
    with ThreadPoolExecutor() as pool:
        picture = pool.submit(map_.render)
        assert asked.wait(60)
        closing = pool.submit(map_.close)
        try:
            assert isinstance(picture.exception(10), SourceError)
            closing.result(10)
        finally:
            over.set()


@pytest.mark.parametrize(("size", "requests"), [(1 << 20, 4), (0, 8)])
def test_the_disk_cache_can_be_turned_off(server, size, requests):
    server.routes |= dict.fromkeys(QUARTERS, (200, {"Cache-Control": "max-age=60"}, SEA))
    for _ in range(2):
        draw(served(server.url), zoom=1, http_cache_bytes=size)
    assert len(server.requests) == requests


def test_headers_for_a_source_or_a_whole_server(server):
    server.routes |= dict.fromkeys(QUARTERS, guarded(SEA))
    server.routes["/style.json"] = guarded(json.dumps(served(server.url)).encode())
    assert draw(served(server.url), zoom=1, headers={"s": {"X-Key": TOKEN}}).any()
    assert draw(f"{server.url}/style.json", zoom=1, headers={server.url: {"X-Key": TOKEN}}).any()
    for target in ("s", "http://127.0.0.1:1"):
        with pytest.raises(SourceError, match="401"):
            draw(f"{server.url}/style.json", headers={target: {"X-Key": TOKEN}})


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"Authorization": TOKEN}},
        {"headers": {"s": {"X-Key": f"{TOKEN}\r\nHost: elsewhere"}}},
        {"timeout": float("nan")},
        {"http_cache_bytes": -1},
    ],
)
def test_bad_options_are_refused_without_quoting_a_header(options):
    with pytest.raises(XgisError) as caught:
        open_map(None, **options)
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize("command", [["render", "--zoom", "1", "-o"], ["tiles", "--zoom", "1"]])
def test_commands_pass_headers_on(server, tmp_path, command):
    server.routes |= dict.fromkeys(QUARTERS, guarded(SEA))
    (tmp_path / "style.json").write_text(json.dumps(served(server.url)))
    arguments = [command[0], str(tmp_path / "style.json"), *command[1:], str(tmp_path / "out.png")]
    assert "401" in CliRunner().invoke(main, arguments).output
    assert CliRunner().invoke(main, [*arguments, "--header", "s", f"X-Key: {TOKEN}"]).exit_code == 0


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:key@host/v1/key/3/4/5.pbf?key=key#key", "https://host/.../3/4/5.pbf"),
        ("pmtiles://https://host:8080/key/city.pmtiles", "pmtiles://https://host:8080/.../city.pmtiles"),
        ("https://host/9f86d081884c7d659a2feaa0c55ad015.json", "https://host/....json"),
        ("https://host/style.json", "https://host/style.json"),
        ("/home/me/style.json", "/home/me/style.json"),
    ],
)
def test_what_a_message_shows_of_a_url(url, shown):
    assert redact(url) == shown


def test_a_served_styles_id_is_never_a_token():
    assert list(name_styles(["https://host/maps/bright-v2/style.json?key=1"])) == ["bright-v2"]
    assert list(name_styles(["https://host/Xy7Qp2Lm9/style.json"])) == ["style"]


def test_the_server_passes_headers_on_and_tells_its_clients_no_token(server, caplog):
    server.routes |= {f"/{TOKEN}{it}": guarded(SEA) for it in ("/0/0/0", *QUARTERS)}
    server.routes |= {f"/{TOKEN}/2/0/0": (403, {}, b"")}
    document = served(f"{server.url}/{TOKEN}/{{z}}/{{x}}/{{y}}?key={TOKEN}")
    app = TileServer({"a": document}, Settings(headers={"s": {"X-Key": TOKEN}}))
    paths = (
        "/styles/a/512/1/0/0.png",
        "/styles/a/512/2/0/0.png",
        "/styles/a.json",
        "/styles/a/style.json",
        "/",
    )

    async def ask():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url=server.url) as client:
            return [await client.get(path) for path in paths]

    with contextlib.closing(app):
        answers = asyncio.run(ask())
    assert answers[0].status_code == 200 and answers[1].status_code >= 500 and "403" in caplog.text
    assert TOKEN not in repr([(it.content, it.headers.raw) for it in answers]) + caplog.text


@pytest.mark.parametrize("out", ["folder", "out.mbtiles", "out.pmtiles"])
def test_tokens_reach_no_message_log_or_file(server, tmp_path, caplog, out):
    caplog.set_level(logging.DEBUG)
    server.routes |= {f"/{TOKEN}{it}": (200, {"ETag": "1"}, SEA) for it in QUARTERS}
    server.routes[f"/{TOKEN}/1/1/1"] = 403, {}, b""
    document = served(f"{server.url}/{TOKEN}/{{z}}/{{x}}/{{y}}?key={TOKEN}")
    with pytest.warns(XgisWarning) as warned:
        draw(document, zoom=1, on_error="warn", headers={"s": {"X-Key": TOKEN}})
    with pytest.raises(IncompleteError) as caught:
        render_pyramid(document, tmp_path / out, 1, headers={"s": {"X-Key": TOKEN}})
    files = [(str(it), it.read_bytes()) for it in tmp_path.rglob("*") if it.is_file()]
    said = [str(it.message) for it in warned], traceback.format_exception(caught.value), caplog.text
    assert len(files) > 3 and TOKEN not in repr((files, said))
    # Tokens expire, and a run must go on with a new one.
    server.routes[f"/{TOKEN}/1/1/1"] = SEA
    assert render_pyramid(document, tmp_path / out, 1, headers={"s": {"X-Key": "new"}}).drawn == 1
