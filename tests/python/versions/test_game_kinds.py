"""Built-in games, Gymnasium environments and classes as subjects."""

import importlib
import linecache
import runpy
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from playprobe import _core
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.workers.loading import load

ENVIRONMENT = """\
import gymnasium
class Cave(gymnasium.Env):
    action_space, observation_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(9)
    def reset(self, seed=None, options=None): return {0}, {{}}
gymnasium.register("Cave-v0", "cave:Cave")
"""


def test_a_builtin_defaults_to_its_newest_version():
    with open_subjects("kitchen", [1, None]) as (old, new):
        assert (old.game, old.version) == ("kitchen", "1")
        assert new.version == _core.builtin_versions("kitchen")[-1]
        assert isinstance(load(Path(old.launch().argv[-1])).source, _core.GameSource)


def test_an_installed_environments_package_is_the_game(play):
    with open_subjects("gym:CartPole-v1", [None]) as (subject,):
        assert [Path(root).name for root in play(subject)["roots"]] == ["game", "gymnasium"]


def test_an_environments_module_comes_from_the_version_or_the_working_folder(write, play):
    write("old/cave.py", ENVIRONMENT.format(1))
    write("cave.py", ENVIRONMENT.format(2))
    with open_subjects("gym:cave:Cave-v0", ["old", None]) as subjects:
        old, here = map(play, subjects)
    assert (old["origin"], here["origin"]) == ("cave.py in old", "cave.py in .")
    assert old["facts"] != here["facts"]


def test_an_environment_that_is_not_in_the_version_is_caught(write, play):
    write("old/cave.py")
    with (
        open_subjects("gym:CartPole-v1", ["old"]) as (subject,),
        pytest.raises(PlayprobeError, match=r"nothing was loaded from version old.*cartpole\.py"),
    ):
        play(subject)


@pytest.fixture
def importable(project, monkeypatch):
    monkeypatch.syspath_prepend(project / "new")
    yield
    for name in ("cave", "rules"):
        sys.modules.pop(name, None)


def test_an_imported_class_is_taken_from_each_version(importable, write_game, gold):
    write_game("old/cave.py", "GOLD = 1")
    write_game("new/cave.py", "GOLD = 2")
    importlib.invalidate_caches()
    assert gold(importlib.import_module("cave").Game, "old", "new", None) == [1, 2, 2]


def test_a_class_from_a_script_or_notebook_travels_with_its_code(write_game, play):
    cell = write_game("cell.py", "GOLD = 5")
    game = runpy.run_path(str(cell), run_name="__main__")["Game"]
    with open_subjects(partial(game), [None]) as (subject,):
        seen = play(subject, "0")
    assert ["Game.step"] in seen["calls"]
    assert (subject.game, seen["facts"]["gold"]) == ("Game", 5)
    assert str(cell) in seen["roots"]


def test_a_class_from_a_notebook_adapts_each_version(importable, write, gold):
    write("old/rules.py", "GOLD = 1")
    write("new/rules.py", "GOLD = 2")
    importlib.invalidate_caches()
    rules = importlib.import_module("rules")

    class Game:
        actions = ["wait"]

        def reset(self, seed):
            pass

        def step(self, action):
            pass

        def facts(self):
            return {"gold": rules.GOLD}

    assert gold(Game, "old", "new") == [1, 2]


def test_a_notebooks_cells_and_files_are_there_in_the_worker(write, play, monkeypatch):
    cell = """import linecache, pluggy
class Game:
    actions = ["source", "level"]
    def reset(self, seed): self.library = pluggy.__name__
    def facts(self): return {}
    def step(self, action):
        return open("level").read() if action == "level" else str(len(linecache.getlines("<1>")))
"""
    write("level", "8")
    monkeypatch.setitem(linecache.cache, "<1>", (0, None, cell.splitlines(keepends=True), "<1>"))
    notebook = {"__name__": "notebook"}
    exec(compile(cell, "<1>", "exec"), notebook)
    with open_subjects(notebook["Game"], [None]) as (subject,):
        seen = play(subject, "source", "level")
    assert (seen["said"], seen["calls"]) == ([7, 8], [["Game.step"]])
    assert [Path(root).name for root in seen["roots"]] == ["game", "pluggy", "<1>"]


def test_a_class_that_cannot_travel_is_refused(gold):
    class Game:
        lock = threading.Lock()

    with pytest.raises(PlayprobeError, match="Game cannot be sent to a worker"):
        gold(Game, None)
