"""Fixtures that write a small game to a folder and open it as the core would."""

import sys
import textwrap

import pytest

from playprobe import _core
from playprobe.engines.python import GameCode, load_game_file, python_game


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under tmp_path. What is imported from there is forgotten after the test."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write_file(name, source):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"))
        return path

    yield write_file
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def open_version(tmp_path, write, monkeypatch):
    """Opens a game whose version folder holds `modules`, with its adapter inside or outside."""

    def open_game(adapter, *, inside=True, version="v1", origin=None, **modules):
        folder = tmp_path / version
        folder.mkdir(exist_ok=True)
        for name, source in modules.items():
            write(f"{version}/{name}.py", source)
            sys.modules.pop(name, None)
        path = write(f"{version}/game.py" if inside else "adapter.py", adapter)
        monkeypatch.syspath_prepend(folder)
        return _core.Console(python_game(load_game_file(path), GameCode(folder), origin))

    return open_game


@pytest.fixture
def open_class():
    """Opens a game that does nothing, but for the members given, and resets it."""

    def open_game(**members):
        idle = {
            "actions": ["left", "right"],
            "reset": lambda self, seed: None,
            "step": lambda self, action: None,
            "facts": lambda self: {},
        }
        members = {name: value for name, value in (idle | members).items() if value is not None}
        console = _core.Console(python_game(type("Game", (), members), GameCode(None)))
        assert console.reset(0) is None
        return console

    return open_game
