import json
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from xgis_py import XgisError
from xgis_py.cli import main
from xgis_py.publish.server.catalog import name_styles
from xgis_py.publish.server.run import listen


def test_styles_are_named_after_their_files():
    remote = "https://example.org/maps/streets/style.json?key=a"
    assert name_styles(["a/day.json", "night/style.json", "x=a/day.json", remote]) == {
        "day": "a/day.json",
        "night": "night/style.json",
        "x": "a/day.json",
        "streets": remote,
    }
    with pytest.raises(XgisError, match="ID=STYLE"):
        name_styles(["a/day.json", "b/day.json"])


def test_the_listings_lead_to_tiles(serve, dots):
    id, name = "<é & ?>", "</script><b>"
    server = serve({id: dots | {"name": name, "center": [2, 48], "zoom": 5}})
    (listed,) = server.get("/styles.json").json
    assert (listed["id"], listed["name"]) == (id, name)
    path = urlsplit(listed["url"]).path
    about = server.get(path).json
    assert (about["center"], about["attribution"]) == ([2, 48, 5], "<b>Dots</b>")
    assert server.get("/rendered.json").json == [about]
    for size, tilejson in ((256, about), (512, server.get(path.replace("/styles", "/styles/512")).json)):
        assert server.get(urlsplit(tilejson["tiles"][0].format(z=1, x=0, y=1)).path).pixels.shape[0] == size


def test_tilejson_has_the_public_url_and_none_of_the_styles_own(serve, upstream):
    answer = serve({"a": upstream.style}, public_url="https://example.org/m/").get("/styles/a.json?key=k%26")
    assert answer.json["tiles"] == ["https://example.org/m/styles/a/{z}/{x}/{y}.png?key=k%26"]
    assert not re.search(rb"SECRET|127\.0", answer.body)


def test_any_origin_may_read(serve, dots):
    server, origin = serve({"a": dots}), {"Origin": "https://example.org"}
    for path in ("/styles/a/0/0/0.png", "/styles/a.json", "/styles/b.json"):
        for headers in (origin, {}):
            assert server.get(path, headers=headers).headers.get_all("Access-Control-Allow-Origin") == ["*"]
    asking = origin | {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    assert server.get("/styles/a/static/auto/9x9.png", headers=asking, method="OPTIONS").status == 200


def test_the_preview_names_no_other_host(serve, dots):
    server = serve({"a": dots})
    page, script = server.get("/"), server.get("/preview.js")
    assert page.status == script.status == 200
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert b"://" not in page.body + script.body


def test_the_command_says_in_a_line_why_it_cannot_start(monkeypatch, tmp_path):
    def refusal(*arguments):
        result = CliRunner().invoke(main, ["serve", *map(str, arguments)])
        assert (result.exit_code, result.output.count("\n")) == (1, 1)
        return result.output

    with listen("127.0.0.1", 0) as taken:
        assert "cannot listen" in refusal("--port", taken.getsockname()[1])
    assert "missing" in refusal(tmp_path / "none.json", "--port", 0)
    assert "none.ttf" in refusal("--font", tmp_path / "none.ttf", "--port", 0)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "xgis-py[serve]" in refusal("--port", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_the_command_serves_on_loopback_until_ctrl_c(tmp_path, dots):
    (tmp_path / "dots.json").write_text(json.dumps(dots))
    with subprocess.Popen(
        [sys.executable, "-m", "xgis_py", "serve", tmp_path / "dots.json", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1]
            connection = HTTPConnection("127.0.0.1", int(port), timeout=60)
            connection.request("GET", "/styles/dots/1/0/0.png")
            assert connection.getresponse().read().startswith(b"\x89PNG")
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == ("", "")
            assert process.returncode == 0
        finally:
            process.kill()
