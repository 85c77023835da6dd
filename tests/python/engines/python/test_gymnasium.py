"""Gymnasium environments, played with no adapter."""

import enum

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from playprobe import _core
from playprobe.engines.python import GameCode, gymnasium_maker, python_game
from playprobe.errors import PlayprobeError


class Echo(gymnasium.Env):
    """Shows what it was told to show, and the last action."""

    def __init__(self, action_space, observation=0, info=None):
        self.action_space, self.observation, self.info = action_space, observation, info or {}

    def reset(self, *, seed=None, options=None):
        return self.observation, self.info

    def step(self, action):
        assert self.action_space.contains(action)
        return action, np.float32(0.5), False, np.bool_(True), self.info


def play(make):
    console = _core.Console(python_game(make, GameCode(None)))
    assert console.reset(0) is None
    return console


def echo(*arguments, **options):
    return play(lambda: Echo(*arguments, **options))


def test_facts_come_from_the_observation_the_reward_and_info():
    observation = {"image": np.eye(2, dtype=np.uint8), "mission": "go", "at": (np.int64(3), 0.5)}
    console = echo(spaces.Discrete(2), observation, {"lives": 2, "window": object()})
    assert console.facts == {
        **{"obs.image.0.0": 1, "obs.image.1.1": 1, "obs.mission": "go"},
        **{"obs.at.0": 3, "obs.at.1": 0.5, "info.lives": 2},
    }
    assert console.notices == ["the fact 'info.window' is of type object, and is left out"]
    console.step("1")
    assert console.facts == {"obs": 1, "reward": 0.5, "truncated": 1, "info.lives": 2}


@pytest.mark.parametrize(
    ("space", "actions"),
    [
        (spaces.Discrete(3, start=-1), ["-1", "0", "1"]),
        (spaces.MultiDiscrete([2, 2]), ["0,0", "0,1", "1,0", "1,1"]),
        (spaces.MultiBinary(2), ["0,0", "0,1", "1,0", "1,1"]),
        (spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)]), ["0 0", "0 1", "1 0", "1 1"]),
        (spaces.Dict(a=spaces.Discrete(1), b=spaces.Discrete(2)), ["a=0 b=0", "a=0 b=1"]),
        (spaces.Box(1, 3, (1,), np.int32), ["1", "2", "3"]),
    ],
)
def test_every_action_of_a_finite_space_is_listed_and_belongs_to_it(space, actions):
    console = echo(space)
    assert (console.actions, console.notices) == (actions, [])
    assert not any(console.step(action) for action in actions)


@pytest.mark.parametrize(
    ("space", "count"),
    [
        (spaces.Box(-2, 2, (1,)), 5),
        (spaces.Box(-np.inf, np.inf, (2,)), 25),
        (spaces.Box(0.1, 0.7, (2, 2)), 81),
        (spaces.Box(-1, 1, (17,)), 35),
    ],
)
def test_continuous_actions_get_a_small_grid_and_a_notice(space, count):
    console = echo(space)
    assert len(console.actions) == count
    assert f"at {count} fixed values" in console.notices[0]
    assert not any(console.step(action) for action in console.actions)


@pytest.mark.parametrize(
    "space", [spaces.MultiDiscrete([10**9, 2]), spaces.Discrete(10**12), spaces.Text(5)]
)
def test_a_space_that_cannot_be_listed_is_refused(space):
    with pytest.raises(PlayprobeError, match="write a Game"):
        echo(space)


def test_too_many_combinations_are_listed_one_part_at_a_time():
    console = echo(spaces.MultiBinary(64))
    assert len(console.actions) == 65
    assert "one at a time" in console.notices[0]
    assert not any(map(console.step, [*console.actions, ",".join("1" * 64)]))


def test_an_action_that_its_parts_spell_is_played_though_it_is_not_listed():
    stick = spaces.Tuple([spaces.Discrete(2, start=1), spaces.Box(0.1, 0.7, (1,))])
    console = echo(spaces.Dict(arm2=stick, jump=spaces.MultiBinary(1)))
    assert all(map(console.takes, console.actions))
    assert console.step("arm2=(2 0.33) jump=1") is None
    assert console.facts["obs.arm2.1.0"] == pytest.approx(0.33)
    for wrong in (
        "(2 0.8) jump=1",
        "(1.5 0.3) jump=1",
        "(2 nan) jump=1",
        "(2 0.3)",
        "(2 0.3) jump=1 ",
    ):
        assert not console.takes(f"arm2={wrong}")


def test_discrete_actions_take_the_environments_own_names():
    class ByEnum(Echo):
        actions = enum.IntEnum("Actions", {"right": 1, "left": 0})

    class ByMeanings(Echo):
        def get_action_meanings(self):
            return ["NOOP", "FIRE"]

    assert play(lambda: ByEnum(spaces.Discrete(2))).actions == ["left", "right"]
    assert play(lambda: ByEnum(spaces.Discrete(3))).actions == ["0", "1", "2"]
    assert play(lambda: ByMeanings(spaces.Discrete(2))).actions == ["NOOP", "FIRE"]


def test_an_action_mask_gives_the_legal_actions():
    mask = {"action_mask": np.array([1, 0, 1], np.int8)}
    assert echo(spaces.Discrete(3), info=mask).legal == ["0", "2"]
    assert echo(spaces.Discrete(3), observation=mask).legal == ["0", "2"]
    assert echo(spaces.MultiDiscrete([2, 1]), info=mask).legal == ["0,0"]
    parts = {"action_mask": ([0, 1], [1, 1])}
    assert echo(spaces.Tuple([spaces.Discrete(2)] * 2), info=parts).legal == ["1 0", "1 1"]
    with pytest.raises(PlayprobeError, match="covers 3 actions, but the action space has 2"):
        echo(spaces.Discrete(2), info=mask)


def test_an_environment_of_the_old_interface_is_seeded_and_played():
    class Old:
        action_space = spaces.Discrete(1)

        def seed(self, seed):
            self.start = seed + 5

        def reset(self):
            return self.start

        def step(self, action):
            return 0, 1, True, {}

    console = play(Old)
    assert console.facts == {"obs": 5}
    console.step("0")
    assert console.facts == {"reward": 1, "done": 1}


def test_a_registered_environment_plays_as_it_does_by_itself_and_resumes_from_a_snapshot():
    console, env = play(gymnasium_maker("Taxi")), gymnasium.make(gymnasium_maker("Taxi").env_id)
    env.reset(seed=0)
    for _ in range(10):
        action = console.legal[-1]
        console.restore(console.snapshot())
        console.step(action)
        state, reward, _, _, info = env.step(int(action))
        assert (console.facts.get("obs", 0), console.facts["reward"]) == (state, reward)
        assert console.legal == [str(n) for n in np.flatnonzero(info["action_mask"])]


def test_an_id_whose_number_is_gone_takes_the_one_that_exists_with_a_notice():
    assert play(gymnasium_maker("CartPole")).notices == []
    assert gymnasium_maker("CartPole").env_id == "CartPole-v1"
    assert gymnasium_maker("CartPole-v0").env_id == "CartPole-v0"
    notices = play(gymnasium_maker("Blackjack-v0")).notices
    assert notices == ["this version has no Blackjack-v0, so Blackjack-v1 is played"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("blackjak-v1", "did you mean Blackjack-v1"),
        ("Zzzzzzzzzz-v0", "gym:PACKAGE:Zzzzzzzzzz-v0"),
        ("no_such_package:Maze-v0", "No module named 'no_such_package'"),
    ],
)
def test_an_unknown_environment_is_an_error_with_a_way_forward(spec, message):
    with pytest.raises(PlayprobeError, match=message):
        gymnasium_maker(spec)


@pytest.mark.parametrize("spec", ["oldmaze:OldMaze-v0", "OldMaze-v0"])
def test_an_old_package_is_registered_through_its_entry_point(spec, write, tmp_path, monkeypatch):
    write("oldmaze-1.dist-info/METADATA", "Name: oldmaze\nVersion: 1")
    write(
        "oldmaze-1.dist-info/entry_points.txt", "[gymnasium.envs]\n__root__ = oldmaze.__init__:add"
    )
    write(
        "oldmaze/__init__.py",
        """
        import gymnasium
        def add():
            gymnasium.register("OldMaze-v0", "gymnasium.envs.toy_text:FrozenLakeEnv")
        """,
    )
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert play(gymnasium_maker(spec)).actions == ["0", "1", "2", "3"]
    finally:
        gymnasium.registry.pop("OldMaze-v0", None)
