import contextlib
import threading

import pytest

from tests.makers import Server
from tests.view.desktop import Desktop
from tests.view.screen import Screen
from xgis_py.sources import http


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


class GatedServer(Server):
    """Its answers can wait for gates, which all open when it stops."""

    def __init__(self):
        super().__init__()
        self.gates = []

    def gate(self, is_open=False):
        self.gates.append(threading.Event())
        if is_open:
            self.gates[-1].set()
        return self.gates[-1]


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(http, "cache_folder", lambda: tmp_path / "cache")
    with GatedServer() as server:
        yield server
        for gate in server.gates:
            gate.set()
