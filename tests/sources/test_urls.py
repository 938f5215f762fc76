import os

import pytest

from xgis_py.errors import LimitError, SourceError
from xgis_py.sources.urls import fill, resolve

WEB = "https://maps.example/styles/a.json?key=1"


@pytest.mark.skipif(os.name == "nt", reason="the paths are POSIX ones")
@pytest.mark.parametrize(
    ("reference", "base", "expected"),
    [
        ("t/{z}/{x}.pbf", "/maps/a.json", "/maps/t/{z}/{x}.pbf"),
        ("../t.json", "/maps/styles/", "/maps/t.json"),
        ("t.json", "file:///my%20maps/a.json", "/my maps/t.json"),
        ("file:///caf%C3%A9/{range}.pbf", None, "/café/{range}.pbf"),
        ("file://localhost/a", None, "/a"),
        ("file:///C:/maps/a.json", None, "C:/maps/a.json"),
        ("C:\\maps\\a.json", "/maps/", "C:\\maps\\a.json"),
        ("mbtiles:///data/a", "/maps/", "mbtiles:///data/a"),
        ("pmtiles://a.pmtiles", "/maps/a.json", "pmtiles:///maps/a.pmtiles"),
        ("pmtiles://a.pmtiles", WEB, "pmtiles://https://maps.example/styles/a.pmtiles"),
        ("/t/{z}?v={x}", WEB, "https://maps.example/t/{z}?v={x}"),
        ("//tiles.example/t", WEB, "https://tiles.example/t"),
        ("http://tiles.example/t", "/maps/", "http://tiles.example/t"),
    ],
)
def test_resolve(reference, base, expected):
    assert resolve(reference, base) == expected


def test_no_base_is_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert resolve("a", None) == resolve("../a", "styles/b.json") == str(tmp_path / "a")


@pytest.mark.parametrize(
    "reference",
    ["file:///a", "FILE:a", "C:/a", "mbtiles://file:///a", "pmtiles://data:/a", "pmtiles://pmtiles://a"],
)
def test_a_remote_style_cannot_name_local_files(reference):
    with pytest.raises(SourceError):
        resolve(reference, WEB)


def test_an_unknown_scheme():
    with pytest.raises(SourceError, match=r"^mapbox://a: mapbox:// URLs are not supported"):
        resolve("mapbox://a?token=1", None)


def test_fill_quotes_only_for_http():
    assert fill("https://a.example/{font}/{n}", font="A B,C?#") == "https://a.example/A%20B,C%3F%23/{n}"
    assert fill("/fonts/{font}/{n}", font="A B,{n}", n=1) == "/fonts/A B,{n}/1"


@pytest.mark.parametrize("template", ["/fonts/{font}/0.pbf", "https://a.example/fonts/{font}/0.pbf"])
@pytest.mark.parametrize("name", ["..", "../a", "a/../../b", "..\\a"])
def test_names_cannot_climb(template, name):
    with pytest.raises(SourceError, match="out of the folder"):
        fill(template, font=name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_files(fetcher, tmp_path, encoding):
    (tmp_path / "a").write_text('{"é": 1}\r\n', encoding)
    assert fetcher.json(str(tmp_path / "a")) == fetcher.json((tmp_path / "a").as_uri()) == {"é": 1}


def test_files_that_cannot_be_used(fetcher, tmp_path):
    assert fetcher.get(str(tmp_path / "none/a")) is None
    with pytest.raises(SourceError, match="not a file"):
        fetcher.get(str(tmp_path))
    (tmp_path / "a").write_text("[" * 100_000)
    with pytest.raises(LimitError, match="larger than"):
        fetcher.get(str(tmp_path / "a"), 1000)
    with pytest.raises(LimitError, match="nested too deeply"):
        fetcher.json(str(tmp_path / "a"))
