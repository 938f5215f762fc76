import contextlib

import pytest

from tests.view.desktop import Desktop
from tests.view.screen import Screen


@pytest.fixture
def show():
    """Opens a Screen, and closes it after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(contextlib.closing(Screen(*args, **options)))


@pytest.fixture(scope="session")
def display():
    with contextlib.closing(Desktop()) as desktop:
        yield desktop


@pytest.fixture
def desktop(display):
    yield display
    display.end_programs()
