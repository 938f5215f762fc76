import contextlib

import pytest

from tests.makers import Server
from xgis_py.errors import Reporter
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.open import open_source


@pytest.fixture
def fetcher(private_http):
    with contextlib.closing(Fetcher()) as fetcher:
        yield fetcher


@pytest.fixture
def other_server():
    with Server() as server:
        yield server


@pytest.fixture
def source(fetcher, tmp_path):
    """Opens the source "s" of a style in the test's folder."""
    with contextlib.ExitStack() as stack:

        def open_(type, base=f"{tmp_path}/style.json", options=None, **spec):
            opened = open_source("s", {"type": type, **spec}, fetcher, base, Reporter(), **options or {})
            return stack.enter_context(contextlib.closing(opened))

        yield open_
