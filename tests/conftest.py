import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public test data. A test that asks for it is skipped where there is none."""
    folder = Path(os.environ.get("XGIS_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not (folder / "basemap").is_dir():
        pytest.skip(f"no public test data in {folder}; set XGIS_TEST_DATA")
    return folder.resolve()
