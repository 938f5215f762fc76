"""Where xgis keeps files between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for compiled kernels and other things that can be made again."""
    return Path(os.environ.get("XGIS_CACHE_DIR") or platformdirs.user_cache_dir("xgis"))
