"""A display of the tests' own, and programs on it that are driven from outside, as a user would."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import time
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

ROOT = Path(__file__).parents[2]
_MODULES = {"glfw": "glfw", "qt": "PySide6", "tk": "_tkinter"}
_LIBRARIES = {"qt": ("xcb-cursor", "xcb-icccm", "xkbcommon-x11", "EGL"), "glfw": ("Xcursor",)}
_PATIENCE = 90
"""Seconds, which only a failing test spends. A first run compiles kernels."""


def need(toolkit):
    if not importlib.util.find_spec(_MODULES[toolkit]):
        pytest.skip(f"this Python has no {_MODULES[toolkit]}")
    if missing := [it for it in _LIBRARIES.get(toolkit, ()) if not find_library(it)]:
        pytest.skip(f"{toolkit} needs lib{missing[0]}: run `sh scripts/setup.sh windows`")


def wait_for(find):
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return found


class Desktop:
    def __init__(self):
        if missing := [it for it in ("Xvfb", "xdotool", "xrdb") if not shutil.which(it)]:
            pytest.skip(f"{' and '.join(missing)} missing: run `sh scripts/setup.sh windows`")
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self._display = f":{self._server.stdout.readline().strip()}"
        theirs = ("WAYLAND", "QT_", "XDG_SESSION_TYPE")
        self._environment = {name: it for name, it in os.environ.items() if not name.startswith(theirs)}
        self._environment |= {"DISPLAY": self._display, "PYTHONPATH": str(ROOT), "QT_QPA_PLATFORM": "xcb"}
        self._environment |= {"no_proxy": "*", "NODEVICE_SELECT": "1"}
        self._programs = []

    def start(self, *arguments, scale=1):
        """Run Python. Each toolkit takes its scale from the display's resources, as on a real desktop."""
        self._run("xrdb", "-nocpp", "-load", input=f"Xft.dpi: {96 * scale:g}\n")
        self.do("mousemove", 1399, 899)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        program = subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=self._environment, text=True, **pipes
        )
        self._programs.append(program)
        return program

    def window(self, program, title):
        """Wait for it to show, and put it in the screen's corner with the keyboard's focus."""

        def find():
            assert program.poll() is None, program.stderr.read()
            return self._run("xdotool", "search", "--onlyvisible", "--name", title, check=False).split()

        window = wait_for(find)[0]
        self.do("windowmove", window, 0, 0, "windowfocus", window)
        return window

    def do(self, *words):
        self._run("xdotool", *map(str, words))

    def screenshot(self, left, top, width, height):
        return np.asarray(ImageGrab.grab((left, top, left + width, top + height), xdisplay=self._display))

    def end_programs(self):
        while self._programs:
            with self._programs.pop() as program:
                program.kill()

    def close(self):
        with self._server:
            self._server.terminate()

    def _run(self, *command, check=True, **options):
        options |= {"env": self._environment, "capture_output": True, "text": True, "timeout": _PATIENCE}
        return subprocess.run(command, check=check, **options).stdout


def ask(program, expression):
    """The value of an expression in tests/view/app.py."""
    print(expression, file=program.stdin, flush=True)
    answer = program.stdout.readline()
    assert answer, program.stderr.read()
    return json.loads(answer)
