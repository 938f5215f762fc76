"""Where xgis keeps its own files."""

import os
from pathlib import Path

import platformdirs

WORLD_FOLDER = Path(__file__).parent / "assets/world"
"""The built-in map's style and tiles."""


def cache_folder() -> Path:
    """The folder for compiled kernels and other things that can be made again."""
    return Path(os.environ.get("XGIS_CACHE_DIR") or platformdirs.user_cache_dir("xgis"))
