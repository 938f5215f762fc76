"""A wheel holds every file that the installed package reads."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def test_every_folder_of_python_is_listed():
    folders = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "xgis_py").rglob("*.py")}
    assert folders | {"xgis_py.wgsl"} <= set(SETTINGS["packages"])


def test_every_other_file_is_package_data():
    package = ROOT / "xgis_py"
    patterns = [it + "/*" * it.endswith("**") for it in SETTINGS["package-data"]["xgis_py"]]
    shipped = {file for pattern in patterns for file in package.glob(pattern)}
    others = {it for it in package.rglob("*.*") if it.suffix not in (".py", ".pyc") and it.name[0] != "."}
    assert others - shipped == set()
