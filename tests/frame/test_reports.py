"""What a frame tells about itself: overdraw by layer, and GPU time by pass."""

import json
import pickle

import pytest
from click.testing import CliRunner

from tests.drawing import area, feature, layer, open_map, style
from tests.frame.steps import painting
from xgis_py import Map
from xgis_py.cli import main
from xgis_py.gpu.device import shared_gpu

PARTS = [
    area(-40, -40, 40, 40, part="all"),
    *[area(0, -40, 40, 40, part="east")] * 3,
    feature("Point", [0, 0]),
]


def part(kind, id, name, **paint):
    return layer(kind, id, filter=["==", "part", name], **paint)


STACK = style(
    PARTS,
    layer("background"),
    part("fill", "land", "all"),
    part("fill", "parks", "east"),
    part("fill", "nothing", "west"),
    layer("circle"),
)
timestamps = pytest.mark.skipif("'timestamp-query' not in shared_gpu().device.features")


def test_each_layer_has_its_exact_fragments_costliest_first():
    with open_map(STACK, (64, 50)) as map_:
        report = map_.overdraw_report()
    assert [it[:3] for it in report.layers] == [("parks", 4800, 0.6), ("land", 3200, 0.4)]
    assert report.layers[0].triangles >= 6
    assert (report.fragments, report.mean, report.p95, report.max) == (8000, 2.5, 4, 4)


def test_hidden_fragments_count_for_nobody():
    tall, low = (
        part("fill-extrusion", id, name, height=height)
        for id, name, height in (("tall", "all", 50_000), ("low", "east", 10))
    )
    with open_map(style(PARTS, tall, low)) as map_:
        report = map_.overdraw_report()
        assert report.fragments == map_.overdraw_counts().sum()
    assert [(it.id, it.fragments) for it in report.layers] == [("tall", 64 * 64), ("low", 0)]


def test_an_empty_view_has_an_empty_report():
    with open_map(style([], layer("background"))) as map_:
        report = map_.overdraw_report()
    assert (report.fragments, report.layers) == (0, ())
    assert "mean 0.00" in str(report)


def test_a_real_style_adds_up(public_data):
    view = {"center": (2.34, 48.878), "zoom": 15, "pitch": 40, "samples": 4}
    with Map(public_data / "basemap/liberty.json", (301, 203), **view) as map_:
        report, counts = map_.overdraw_report(), map_.overdraw_counts()
        assert sum(it.triangles for it in report.layers) == map_.last_frame.primitives
    assert len(report.layers) > 12
    assert sum(it.fragments for it in report.layers) == counts.sum() > 0
    assert sum(it.share for it in report.layers) == pytest.approx(1)
    assert str(report).endswith(f"({len(report.layers) - 10} more layers)")


def test_the_command_prints_a_table_or_json(tmp_path):
    (tmp_path / "style.json").write_text(json.dumps(STACK).replace("land", r"land\u001b[2J"))
    view = ["--size", "64x50", "--center", "0,0", "--zoom", "2", "-o", str(tmp_path / "out.png")]

    def run(*options):
        return CliRunner().invoke(main, ["render", str(tmp_path / "style.json"), *view, *options], color=True)

    *_, first, second = run("--debug", "overdraw").stdout.splitlines()
    assert (first.split()[:2], first.split()[3]) == (["4,800", "60.0%"], "parks")
    assert second.endswith(r"'land\x1b[2J'")
    report = json.loads(run("--debug", "overdraw", "--json").stdout)
    assert report["fragments"] == 8000
    assert [(it["id"], it["fragments"]) for it in report["layers"]] == [
        ("parks", 4800),
        ("land\x1b[2J", 3200),
    ]
    assert "needs --debug overdraw" in run("--json").stderr


@timestamps
def test_each_frame_keeps_its_own_gpu_times_however_late_they_are_read():
    with open_map(STACK) as map_:
        frames = []
        for count in range(4):
            map_.add_pass(painting(str(count), "vec4f(0.5)"))
            map_.render()
            frames.append(map_.last_frame)
        early = dict(frames[-1].gpu_timings)
    for frame in frames:
        assert tuple(frame.gpu_timings) == frame.passes
        assert sum(frame.gpu_timings.values()) > 0
    assert len({frame.gpu_timings["opaque"] for frame in frames}) > 2
    assert pickle.loads(pickle.dumps(frames[-1])).gpu_timings == early


def test_without_timestamps_there_are_no_gpu_times(monkeypatch):
    monkeypatch.setattr(type(shared_gpu().device), "features", set())
    with open_map(STACK) as map_:
        map_.render()
        assert map_.last_frame.gpu_timings == {}
