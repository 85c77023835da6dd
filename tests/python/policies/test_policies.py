"""What PPO learns with its defaults, and its policies outside playprobe: in torch and in ONNX."""

import json
import runpy
import shutil
from pathlib import Path
from statistics import fmean

import gymnasium
import numpy as np
import onnxruntime
import pytest
import torch

import playprobe
from playprobe import PlayprobeError
from playprobe.cli import main

GAMES = Path(__file__).with_name("games")
KITCHEN = "playprobe:playprobe/Kitchen-v0"

# It pays for a lever that is set by the light, and for the button of the same number.
PANEL = """
import gymnasium as gym
import numpy as np

class Game(gym.Env):
    observation_space = gym.spaces.Box(0, 2, (2, 1), np.float32)
    action_space = gym.spaces.Dict(
        lever=gym.spaces.Box(10, 20, (1,)), buttons=gym.spaces.MultiDiscrete([3] * 12)
    )
    def reset(self, *, seed=None, options=None):
        self.light = seed % 3
        return np.array([[self.light], [0]], np.float32), {}
    def step(self, action):
        assert self.action_space.contains(action)
        lever = action["lever"].item()
        FAULT
        reward = (action["buttons"] == self.light).mean() - abs(lever - 11.3 - 3 * self.light) / 5
        return np.zeros((2, 1), np.float32), reward, True, False, {}
"""
NETWORK = """
from torch import nn

class Network(nn.Sequential):
    def __init__(self, shape):
        assert shape == (2, 1)
        super().__init__(nn.Conv1d(2, 32, 1), nn.Tanh())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(GAMES, tmp_path / "games"))


def train(game, steps, learner="ppo", **options):
    return playprobe.train(learner, game, steps=steps, jobs=1, html=False, device="cpu", **options)


def made(file):
    return runpy.run_path(file)["Game"]()


def assert_exports(policy, rows, **fixed):
    """Over a few steps of each row, so that the memory is passed on."""
    session = onnxruntime.InferenceSession(policy.export("policy.onnx"))
    fed = {
        each.name: np.zeros([len(rows), *each.shape[1:]], np.float32)
        for each in session.get_inputs()
    } | {name: value.numpy() for name, value in fixed.items()}
    memory = None
    for step in range(3):
        seen = torch.stack(rows).roll(step, 0)
        with torch.no_grad():
            action, logits, memory = policy(seen, memory=memory, **fixed)
        found = session.run(None, fed | {"observation": seen.numpy()})
        np.testing.assert_allclose(found[0], action, atol=1e-4)
        np.testing.assert_allclose(found[1], logits, atol=1e-3)
        fed |= {"memory": found[2]} if found[2:] else {}


def test_it_remembers_a_cue_and_so_does_its_exported_policy():
    trained = train("cue.py", 20_000)
    assert trained.metrics["mean_return"] > 0.9
    policy, game, earned = playprobe.load_policy(trained.folder), made("cue.py"), []
    assert isinstance(policy, torch.nn.Module)
    assert (policy.inputs, policy.texts) == (("cue", "t"), {"cue": policy.texts["cue"]})
    assert sorted(policy.texts["cue"]) == ["", "left", "right"]
    rows = []
    for seed in range(8):
        game.reset(seed)
        policy.reset()
        while not game.facts()["done"]:
            rows.append(policy.encode(game.facts()))
            game.step(policy.name(policy.act(game.facts(), sample=False)))
        earned.append(game.reward)
    assert earned == [1] * 8
    assert_exports(policy, rows)
    with pytest.raises(PlayprobeError, match="reads cue, t, and was given something else"):
        policy.act(np.ones(3))
    for only_right in (["right"], [1], [False, True], np.array([0, 1], np.int8)):
        assert {policy.act({"cue": "left"}, only_right) for _ in range(10)} == {1}
    with pytest.raises(PlayprobeError, match="stack what `encode` gives"):
        policy(torch.zeros(1, 3))
    assert train("cue.py", 20_000, agent_options={"memory": 0}).metrics["mean_return"] < 0.5


def test_self_play_finds_that_the_second_seat_wins_at_nim():
    marks = train("nim.py", 50_000).evaluation
    assert marks["seat/1/mean_return"] == -marks["mean_return"] > 0.9
    assert marks["seat/1/wins_against_random"] > 0.95
    assert marks["seat/0/wins_against_random"] > 0.7


def test_it_steers_six_axes():
    trained = train("box6.py", 150_000)
    assert trained.metrics["mean_return"] > -3
    policy, env = playprobe.load_policy(trained.folder), made("box6.py")
    targets = [env.reset(seed=seed)[0] for seed in range(20)]
    assert fmean(((policy.act(target) - target) ** 2).sum() for target in targets) < 3 / 20
    assert env.action_space.contains(policy.value(policy.act(torch.zeros(6)), env.action_space))
    for wrong in (None, np.zeros(5), np.zeros(7), env.reset(seed=0)):
        with pytest.raises(PlayprobeError, match="something else"):
            policy.act(wrong)


def test_a_users_network_learns_an_action_of_many_parts_and_is_needed_again(capsys):
    Path("panel.py").write_text(PANEL.replace("FAULT", ""))
    Path("net.py").write_text(NETWORK)
    trained = train("panel.py", 25_000, network="net.py")
    assert trained.metrics["mean_return"] > 0.85
    policy = playprobe.load_policy(trained.folder, "net.py")
    *buttons, lever = policy.act(np.array([[2], [0]]), sample=False)
    assert (buttons, lever) == ([2] * 12, pytest.approx(17.3, abs=0.7))
    assert main(["export", str(trained.folder), "--network", "net.py", "--to", "a/b.onnx"]) == 0
    assert json.loads(Path("a/b.onnx.json").read_text())["inputs"] == ["obs.0.0", "obs.1.0"]
    [action] = onnxruntime.InferenceSession("a/b.onnx").run(
        ["action"], {"observation": [[2.0, 0.0]], "memory": np.zeros((1, 32), np.float32)}
    )
    np.testing.assert_allclose(action, [[*buttons, lever]], atol=1e-3)
    with pytest.raises(PlayprobeError, match="same `network` again"):
        playprobe.load_policy(trained.folder)
    with pytest.raises(PlayprobeError, match="same --network again"):
        playprobe.explore("panel.py", agent="ppo", model=trained.folder, steps=5)
    with pytest.raises(PlayprobeError, match="the one that it was trained with"):
        playprobe.load_policy(trained.folder, torch.nn.Identity())


def test_training_starts_from_the_weights_of_a_module():
    module = torch.nn.Linear(6, 4)
    trained = train("box6.py", 100, network=module, agent_options={"episodes": 1})
    loaded = playprobe.load_policy(trained, lambda shape: torch.nn.Linear(*shape, 4))
    assert torch.equal(loaded.own[0].weight, module.weight)


def test_a_crash_between_the_listed_values_of_an_axis_is_found_and_replays():
    Path("panel.py").write_text(PANEL.replace("FAULT", "assert not 13 < lever < 14"))
    trained = train("panel.py", 500)
    [finding] = trained.findings
    assert "AssertionError in Game.step" in finding.summary
    assert playprobe.replay(trained.path.parent / finding.scenario).status == 1
    Path("panel.py").write_text(PANEL.replace("FAULT", ""))
    assert playprobe.replay(trained.path.parent / finding.scenario).status == 0


@pytest.mark.parametrize(
    "settings", [{"observe": "state"}, {"observe": "frames", "channels": "8,4", "patch": 7}]
)
def test_a_built_in_games_policy_reads_its_gymnasium_environment(settings):
    own = settings | {"instances": 8, "episodes": 1}
    trained = train("kitchen:keys", 1000, max_episode_steps=20, agent_options=own)
    policy = playprobe.load_policy(trained.folder)
    env = gymnasium.make(KITCHEN, observation=settings["observe"])
    assert policy.act(env.reset(seed=0)[0], legal=["cut"]) == env.unwrapped.keys.index("cut")
    assert_exports(policy, [policy.encode(env.reset(seed=seed)[0]) for seed in range(4)])


def test_ca2_opens_a_lock_by_the_call_stack_alone_outside_playprobe_too():
    own = {"width": 32, "batch": 128, "limit": 10, "episodes": 16, "learning_rate": 0.005}
    trained = train("hidden_state.py", 150_000, "ca2", agent_options=own)
    assert trained.metrics["success_rate"] > 0.9
    policy, game = playprobe.load_policy(trained.folder), made("hidden_state.py")
    for seed in range(5):
        game.reset(seed)
        policy.reset()
        while not game.facts()["done"]:
            names = [f"pin_{game.pins}"] * (game.pins in (2, 4)) + [f"tell_{game.wanted}"]
            stacks = [["step"], *(["step", name] for name in names)] if game.wanted else []
            game.step(policy.name(policy.act(game.facts(), "goal", stacks, sample=False)))
        assert game.pins == 6
    calls = torch.tensor([[[1, 0, 0], [2, 1, 1]] + [[-1] * 3] * 62] * 2)
    numbers = {"goal": torch.tensor([1, 2]), "last_action": torch.tensor([0, 1]), "calls": calls}
    assert_exports(policy, [policy.encode({"pins": pins}) for pins in (0, 3)], **numbers)


def test_the_models_of_the_first_release_open():
    for run in Path(__file__).parents[1].glob("formats/1/state/*/*-1"):
        policy = playprobe.load_policy(run)
        goal = [policy.functions[0]] if run.name == "ca2-1" else []
        assert policy.name(policy.act({"gold": 3}, *goal)) in policy.actions
    assert run
