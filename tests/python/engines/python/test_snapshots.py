"""Saving and restoring a Python game."""

import random
import subprocess
import sys

import numpy as np
import pytest

DICE = """
    import random, threading
    import numpy as np

    class Game:
        def __init__(self):
            self.actions = [f"roll {{n}}" for n in range(5000)]
        def reset(self, seed):
            self.total = 0
            {setup}
        def step(self, action):
            self.total += int({roll} * 1000)
        def facts(self):
            return {{"total": self.total, "actions": len(self.actions)}}
"""
OWN_GENERATOR = {"setup": "self.dice = random.Random(seed)", "roll": "self.dice.random()"}


def roll(console):
    for _ in range(3):
        assert console.step("roll 0") is None
    return console.facts


@pytest.fixture(autouse=True)
def global_generators_are_put_back():
    python_state, numpy_state = random.getstate(), np.random.get_state()
    yield
    random.setstate(python_state)
    np.random.set_state(numpy_state)


@pytest.mark.parametrize(
    "game",
    [
        OWN_GENERATOR,
        {"setup": "random.seed(seed)", "roll": "random.random()"},
        {"setup": "np.random.seed(seed)", "roll": "np.random.random()"},
        {"setup": "self.roll = lambda: self.total % 7 + 1", "roll": "self.roll()"},
    ],
)
def test_another_instance_goes_on_exactly_from_an_automatic_snapshot(open_version, game):
    console = open_version(DICE.format(**game))
    console.reset(1)
    before, snapshot, after = roll(console), console.snapshot(), roll(console)
    assert b"roll 4999" not in snapshot
    console.reopen()
    assert console.restore(snapshot) is None
    assert (console.facts, console.calls, console.text) == (before, [], "")
    assert roll(console) == after != before


def test_untouched_global_generators_are_left_out():
    check = """
import numpy.random
from playprobe.engines.python.snapshots import Snapshots
size = lambda: len(Snapshots(by_the_game=False).save(object()))
assert size() < 200
numpy.random.random()
assert size() > 2000
"""
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_state_that_cannot_be_pickled_gives_no_snapshot_and_a_notice(open_version):
    console = open_version(DICE.format(setup="self.lock = threading.Lock()", roll="1"))
    console.reset(0)
    assert console.snapshot() is None
    assert "cannot be pickled" in console.notices[0]
    assert roll(console) == {"total": 3000, "actions": 5000}


def test_a_snapshot_that_does_not_load_is_a_crash_and_the_game_can_be_reset(open_version):
    console = open_version(DICE.format(**OWN_GENERATOR))
    console.reset(0)
    assert console.restore(console.snapshot()[:-9])[1] == "a snapshot could not be restored"
    assert console.reset(0) is None


def test_the_games_own_snapshot_is_preferred_and_copied(open_class):
    console = open_class(
        reset=lambda self, seed: setattr(self, "moves", []),
        step=lambda self, action: self.moves.append(action),
        facts=lambda self: {"moves": self.moves},
        snapshot=lambda self: self.moves,
        restore=lambda self, moves: setattr(self, "moves", [*moves, "restored"]),
    )
    console.step("left")
    snapshot = console.snapshot()
    console.step("right")
    console.restore(snapshot)
    assert console.facts == {"moves.0": "left", "moves.1": "restored"}
