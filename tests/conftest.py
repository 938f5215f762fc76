import os
from pathlib import Path

import pytest

from tests.makers import Server
from xgis_py.sources import http


@pytest.fixture(scope="session")
def public_data():
    """The folder of public test data. A test that asks for it is skipped where there is none."""
    folder = Path(os.environ.get("XGIS_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not (folder / "basemap").is_dir():
        pytest.skip(f"no public test data in {folder}; set XGIS_TEST_DATA")
    return folder.resolve()


@pytest.fixture
def private_http(tmp_path, monkeypatch):
    """A disk cache of the test's own, no proxy, and short pauses between tries."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(http, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(http, "FIRST_PAUSE", 0.001)


@pytest.fixture
def server(private_http):
    with Server() as server:
        yield server
