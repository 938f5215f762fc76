import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.drawing import RED, area, colors, decode, layer, style
from xgis_py.cli import main


def xgis(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(folder, document):
    (folder / "style.json").write_text(json.dumps(document))
    return folder / "style.json"


def test_render_with_no_style_draws_the_world(tmp_path):
    result = xgis("render", "-o", tmp_path / "map.png")
    picture = decode((tmp_path / "map.png").read_bytes())
    assert (result.exit_code, result.output, picture.shape) == (0, "", (768, 1024, 4))
    assert picture[..., 3].min() == 255
    assert len(colors(picture)) > 500


def test_render_fits_negative_bounds(tmp_path):
    file = saved(tmp_path, style([area(-80, -30, -60, -10)], layer("fill", color="red")))
    xgis(
        "render",
        file,
        "-o",
        tmp_path / "a.png",
        "--bounds",
        "-80,-30,-60,-10",
        "--size",
        "80x40",
        "--pixel-ratio",
        2,
    )
    picture = decode((tmp_path / "a.png").read_bytes())
    assert picture.shape == (80, 160, 4)
    assert (colors(picture[:, 45:115]), picture[:, :40].max()) == ({RED}, 0)


def test_overdraw_prints_its_counts_and_draws_a_legend(tmp_path):
    file = saved(tmp_path, style([area(0, -80, 170, 80)], *(layer("fill", id=name) for name in "abc")))
    result = xgis(
        "render", file, "-o", tmp_path / "a.png", "--center", "0,0", "--zoom", 3, "--debug", "overdraw"
    )
    assert "mean 1.50, 95th percentile 3, maximum 3" in result.output
    picture = decode((tmp_path / "a.png").read_bytes())
    assert len(colors(picture[:600])) == 2
    assert len(colors(picture[700:, :320])) > 11


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "missing.json"),
        (["--center", "2.3"], "LON,LAT"),
        (["--center", "48,122", "--zoom", "3"], "latitude"),
        (["--bounds", "1,2,3,4", "--zoom", "3"], "not both"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(tmp_path, arguments, cause):
    result = xgis("render", *arguments, "-o", tmp_path / "map.png")
    assert result.exit_code != 0
    assert cause in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_validate_gives_the_json_path(tmp_path):
    assert xgis("validate", saved(tmp_path, style([], layer("line", width=2)))).exit_code == 0
    result = xgis("validate", saved(tmp_path, style([], layer("line", width="wide"))))
    assert result.exit_code == 1
    assert "layers[0].paint.line-width" in result.output


def test_info_names_the_adapter_and_the_cache():
    output = xgis("info").output
    assert all(name in output for name in ("adapter", "back end", "wgpu", "cache folder"))


@pytest.mark.skipif(sys.platform != "linux", reason="hides the Vulkan drivers")
def test_with_no_adapter_the_error_says_what_to_install():
    hidden = os.environ | {"VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json"}
    result = subprocess.run(
        [sys.executable, "-m", "xgis_py", "info"], env=hidden, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "mesa-vulkan-drivers" in result.stderr
    assert "Traceback" not in result.stderr
