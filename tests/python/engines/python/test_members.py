"""The members of a Python game, in the forms that people write them."""

import dataclasses
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

from playprobe.engines.python import load_game_file
from playprobe.errors import PlayprobeError


def set_actions(self, seed=None):
    self.actions = ["a", "b"]


def set_moves(self, seed):
    self.moves = ["a", "b"]


@pytest.mark.parametrize(
    "members",
    [
        {"actions": ("a", "b", "a")},
        {"actions": {"b", "a"}},
        {"actions": property(lambda self: ["a", "b"])},
        {"actions": None, "__init__": set_actions},
        {"actions": None, "reset": set_actions},
        {"actions": [], "reset": set_actions},
        {"actions": property(lambda self: self.moves), "reset": set_moves},
    ],
)
def test_actions_are_found_wherever_they_are_set(open_class, members):
    assert open_class(**members).actions == ["a", "b"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"actions": None}, "`actions` is missing"),
        ({"actions": []}, "`actions` is empty"),
        ({"actions": "abc"}, "`actions` is a str"),
        ({"actions": [0, 1]}, "holds 0, which is not a string"),
        ({"actions": map(str, itertools.count())}, "more than 100,000 actions"),
        ({"actions": property(lambda self: self.typo)}, "actions raised AttributeError.*typo"),
        ({"facts": None}, r"without facts\(self\)"),
        ({"step": None, "reset": None}, r"without reset\(self, seed\) or step\(self, action\)"),
        ({"reset": lambda self: None}, r"reset\(\) raised TypeError"),
        ({"snapshot": lambda self: 1}, r"no restore\(self, snapshot\)"),
        ({"legal_actions": lambda self: ["jump"]}, "'jump', which is not in `actions`"),
        ({"legal_actions": lambda self: [0]}, "return a list of strings"),
        ({"invariants": lambda self: 3}, "return a list of strings"),
    ],
)
def test_a_missing_or_malformed_member_is_an_error_that_names_it(open_class, members, message):
    with pytest.raises(PlayprobeError, match=message):
        open_class(**members)


@dataclasses.dataclass
class Turn:
    narration: str
    replies: list


@pytest.mark.parametrize(
    ("returned", "text"),
    [
        (None, ""),
        ("You wait.", "You wait."),
        (["One.", "Two."], "One.\nTwo."),
        ({"narration": "Rain.", "replies": {"Cook": "Hi"}, "beats": ["b"]}, "Rain.\nCook: Hi"),
        (Turn("Rain.", [{"speaker": "Cook", "text": "Hi"}, "Bye"]), "Rain.\nCook: Hi\nBye"),
    ],
)
def test_what_a_step_returns_becomes_its_text(open_class, returned, text):
    console = open_class(step=lambda self, action: returned)
    console.step("left")
    assert console.text == text


def test_a_step_that_returns_something_else_is_an_error(open_class):
    with pytest.raises(PlayprobeError, match=r"step\(\) returned a tuple"):
        open_class(step=lambda self, action: (0, 1.0)).step("left")


def test_legal_actions_come_in_listed_order(open_class):
    assert open_class().legal is None
    assert open_class(legal_actions=lambda self: ["right", "left"] * 2).legal == ["left", "right"]
    assert open_class(legal_actions=lambda self: []).legal == []


def test_a_free_text_game_takes_and_offers_any_string(open_class):
    console = open_class(
        free_text=True, step=lambda self, action: action, legal_actions=lambda self: ["sing"]
    )
    console.step("open the door")
    assert (console.free_text, console.text, console.legal) == (True, "open the door", ["sing"])
    assert console.actions == ["left", "right"]


@pytest.mark.parametrize(
    ("answer", "broken"),
    [
        (None, []),
        (True, []),
        ("", []),
        (np.bool_(False), ["invariants() is true"]),
        ("no debt", ["no debt"]),
        ({"b", "a"}, ["a", "b"]),
        ({"no debt": np.bool_(False), "alive": True}, ["no debt"]),
    ],
)
def test_invariants_name_what_is_broken(open_class, answer, broken):
    assert open_class(invariants=lambda self: answer).broken == broken


def test_a_failed_assertion_is_a_broken_invariant_named_without_values(open_version):
    console = open_version("""
        class Game:
            actions = ["spend"]
            def reset(self, seed): self.gold = 0
            def step(self, action): self.gold -= 1
            def facts(self): return {}
            def invariants(self):
                assert self.gold != -1, "no small debt"
                assert self.gold >= 0, f"{self.gold} gold"
    """)
    console.reset(0)
    console.step("spend")
    assert console.broken == ["no small debt"]
    console.step("spend")
    assert console.broken == ['assert self.gold >= 0, f"{self.gold} gold"']


def test_tasks_are_fact_names_or_a_mapping_to_whether_they_are_done(open_class):
    assert open_class(tasks=lambda self: ["won"]).tasks == ["won"]
    console = open_class(
        step=lambda self, action: setattr(self, "moved", 5),
        tasks=lambda self: {"move": getattr(self, "moved", 0), "win": False},
    )
    assert (console.tasks, console.facts) == (["task.move", "task.win"], {})
    console.step("left")
    assert console.facts == {"task.move": 1}


CRASHES_ON_RESET = """
    class Game:
        actions = ["wait"]
        def reset(self, seed): 1 / seed
        def step(self, action): pass
        def facts(self): return {}
"""


def test_the_origin_is_asked_once_after_the_first_reset_even_if_that_crashes(open_version):
    answers = iter(["here", "there"])
    console = open_version(CRASHES_ON_RESET, origin=lambda: next(answers))
    assert console.origin == ""
    assert console.reset(0)
    assert console.origin == "here"
    console.reset(1)
    assert console.origin == "here"


def test_an_origin_can_refuse_the_game(open_version):
    def origin():
        raise PlayprobeError("loaded from elsewhere")

    with pytest.raises(PlayprobeError, match=r"^loaded from elsewhere$"):
        open_version(CRASHES_ON_RESET, origin=origin).reset(0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "does not define `Game`"),
        ("def broken(:", r"SyntaxError.*game\.py:1"),
        ("\nimport no_such_engine", r"no_such_engine.*game\.py:1; install"),
        ("raise SystemExit", "__main__"),
    ],
)
def test_a_file_that_gives_no_game_is_an_error(write, source, message):
    with pytest.raises(PlayprobeError, match=message):
        load_game_file(write("game.py", source))


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(PlayprobeError, match="is not a file"):
        load_game_file(tmp_path / "game.py")


def test_an_adapter_may_share_the_name_of_the_package_it_adapts(tmp_path, write, monkeypatch):
    write("version/maze/__init__.py", "SIZE = 5")
    monkeypatch.syspath_prepend(tmp_path / "version")
    game = load_game_file(write("maze.py", "import maze\nclass Game:\n    size = maze.SIZE"))
    assert pickle.loads(pickle.dumps(game())).size == 5


def test_game_code_that_imports_the_game_file_gets_the_same_module(tmp_path, write, monkeypatch):
    path = write("castle.py", "class Game: pass")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_game_file(path) is __import__("castle").Game


def test_importing_the_adapters_imports_neither_numpy_nor_gymnasium():
    check = (
        "import sys, playprobe.engines.python; assert not {'numpy', 'gymnasium'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
