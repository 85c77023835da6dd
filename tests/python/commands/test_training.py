"""`train` as a user meets it: what it writes, how it resumes, and what it refuses."""

import json
import runpy
import signal
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import playprobe
from playprobe import PlayprobeError
from playprobe.agents import learning

PAYS_FOR_SELLING = {"sell": "self.reward = 1"}
SMALL = {"instances": 4, "hidden": 32, "episodes": 4}


def train(game="new/game.py", own=None, **options):
    defaults = {"steps": 600, "jobs": 2, "max_episode_steps": 40}
    return playprobe.train("ppo", game, agent_options=SMALL | (own or {}), **defaults | options)


def test_it_learns_a_python_game_and_the_model_plays_it(project):
    project.write(PAYS_FOR_SELLING, PAYS_FOR_SELLING)
    done = project.run(
        *("train", "ppo", "new/game.py", "--steps", 30_000, "--max-episode-steps", 40),
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(Path("playprobe-out/report.json").read_text())
    assert report["metrics"]["mean_return"] > 4  # Random play sells about one sword of five.
    assert report["metrics"]["steps"] <= 30_000
    folder = Path("playprobe-out", report["model"])
    assert str(folder.resolve()) in done.stdout
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert EventAccumulator(str(folder)).Reload().Scalars("evaluation/mean_return")

    played = playprobe.explore(
        "old/game.py", agent="ppo", model=folder, steps=40, jobs=1, max_episode_steps=40
    )
    assert "Game.sell" in played.coverage["functions"]["game.py"]
    stored = [playprobe.load_episodes(path) for path in Path(".playprobe").rglob("*.episodes")]
    assert {file.agent for file in stored} == {"ppo"}


def test_the_same_seed_gives_the_same_model_in_a_folder_of_its_own(project):
    project.write()
    first, again, other = (train(seed=seed, steps=1100).folder / "model.ppo" for seed in (1, 1, 2))
    assert first != again
    assert first.read_bytes() == again.read_bytes() != other.read_bytes()


@pytest.mark.parametrize(
    ("edit", "kind"),
    [("raise KeyError('x')", "KeyError"), ("ctypes.string_at(0)", "Segmentation fault")],
)
def test_a_crash_met_in_training_is_a_finding_that_replays(project, edit, kind):
    project.write(new={"sell": edit})
    trained = train(steps=1000)
    [finding] = trained.findings
    assert (trained.status, kind in finding.summary) == (1, True)
    assert playprobe.replay(trained.path.parent / finding.scenario).status == 1


LOOT = """
import random

class Game:
    actions = ["walk"]
    def reset(self, seed): self.steps = 0; random.seed(seed)
    def step(self, action):
        self.steps += 1
        assert self.steps != 70 or random.random() > 0.05
    def facts(self): return {"steps": self.steps, "done": self.steps == 70}
"""


def test_a_crash_by_a_late_draw_from_the_global_generator_replays(project):
    Path("loot.py").write_text(LOOT)
    trained = train("loot.py", {"episodes": 1}, steps=8000, jobs=1, max_episode_steps=2000)
    assert (len(trained.findings), trained.unconfirmed) == (1, [])


def test_a_nan_reward_stops_it_and_leaves_a_model_that_resumes(project):
    project.write(new={"sell": "self.reward = float('nan')"})
    with pytest.raises(PlayprobeError, match=r"reward was NaN.*checkpoint of step 0 is kept"):
        train(steps=5000, model="run")
    assert train("old/game.py", resume="run").metrics["model_steps"] == 600


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_stopped_resumes_and_none_joins_it_meanwhile(project, stop):
    process = project.start(
        *("train", "ppo", "kitchen:keys", "--model", "run", "--budget", 200, "--jobs", 1),
        *("--set", "evaluations=10000", "--set", "patience=0", "--set", "episodes=1"),
    )
    try:
        log, deadline = Path("run/progress.jsonl"), time.monotonic() + 120
        while not (log.exists() and log.read_text().count("evaluation/mean_return") > 1):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        with pytest.raises(PlayprobeError, match="another run is training"):
            playprobe.train("ppo", "kitchen:keys", resume="run")
    finally:
        process.send_signal(stop)
        _, said = process.communicate()
    assert ("--resume" in said) == (stop == signal.SIGINT)
    resumed = playprobe.train("ppo", "kitchen:keys", resume="run", steps=8192, jobs=1)
    assert resumed.metrics["model_steps"] > resumed.metrics["steps"] == 8192
    steps = [json.loads(line)["steps"] for line in log.read_text().splitlines()]
    assert steps == sorted(steps)


def test_a_model_that_does_not_fit_is_refused_and_left_as_it_is(project):
    project.write(old={'"rest"]': '"rest", "sing"]'})
    train(model="run")
    whole = Path("run/model.ppo").read_bytes()
    for reason, options in {
        "already holds a model": {"model": "run"},
        "trained on game.py, not on kitchen": {"game": "kitchen", "resume": "run"},
        "this version of the game has 'sing'": {"game": "old/game.py", "resume": "run"},
        "another shape than observe=facts": {"resume": "run", "observe": "facts"},
        "no model at": {"resume": "old"},
    }.items():
        with pytest.raises(PlayprobeError, match=reason):
            train(**options)
    assert Path("run/model.ppo").read_bytes() == whole
    for length in (0, 10, 30, len(whole) - 1):
        Path("cut.ppo").write_bytes(whole[:length])
        with pytest.raises(PlayprobeError, match="cut short"):
            playprobe.explore("new/game.py", agent="ppo", model="cut.ppo")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"own": {"learning_rat": 1}}, "no setting 'learning_rat'"),
        ({"curiosity": "boredom"}, "none, or any of count, rnd, icm(?!, code)"),
        ({"own": {"hidden": [64, 0]}}, "hidden must be a whole number from 1"),
        ({"observe": "frames"}, r"no frame\(\)"),
        ({"device": "cuda"}, "built-in game played by keys"),
    ],
)
def test_bad_settings_are_named_and_leave_no_run_behind(project, options, reason):
    project.write()
    with pytest.raises(PlayprobeError, match=reason):
        train(**options)
    assert not list(Path().glob(".playprobe/*/ppo-*"))


def test_another_torch_gets_a_message(tmp_path, monkeypatch):
    info = tmp_path / "torch-9.9.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: torch\nVersion: 9.9.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(
        PlayprobeError, match=r"built with torch .*, but torch 9\.9\.0 is installed"
    ):
        learning.load_learning.__wrapped__()


# The lit half of the screen pays. Its facts do not tell which that is.
LAMP = """
import numpy as np

class Game:
    actions = ["left", "right"]
    def reset(self, seed): self.side, self.reward, self.done = seed % 2, 0, False
    def step(self, action): self.reward, self.done = int(action == self.actions[self.side]), True
    def facts(self): return {"reward": self.reward, "done": self.done}
    def frame(self):
        pixels = np.zeros((150, 300, 3), np.uint8)
        pixels[:, 150 * self.side :][:, :150] = 200
        return pixels
    def observation(self): return OBSERVATION
"""


@pytest.mark.parametrize(
    ("observe", "observation"),
    [
        ("frames", "None"),
        ("state", "{'screen': self.frame()[::4, ::4, 0], 'noise': 1}"),
        ("state", "(np.arange(2000) == 1500 + self.side) * 0.3"),
        ("state", "np.int64(1000 + self.side)"),
    ],
    ids=["frame", "grey picture", "long array", "numbered state"],
)
def test_it_learns_from_any_kind_of_observation(project, observe, observation):
    Path("lamp.py").write_text(LAMP.replace("OBSERVATION", observation))
    own = {
        "rollout": 32,
        "hidden": 128,
        "channels": "4,4" if observe == "frames" else 4,
        "episodes": 16,
        "learning_rate": 0.003,
        "patience": 0,
    }
    trained = train("lamp.py", own, observe=observe, curiosity="none", steps=2500, jobs=1)
    assert trained.metrics["mean_return"] > 0.9
    policy, game = playprobe.load_policy(trained.folder), runpy.run_path("lamp.py")["Game"]()
    for side in (0, 1):
        game.reset(side)
        policy.reset()
        shown = game.frame() if observe == "frames" else game.observation()
        assert policy.act(shown, sample=False) == side


def test_instances_that_meet_their_facts_in_different_orders_agree_on_them(project):
    Path("lamp.py").write_text(
        LAMP.partition("    def frame")[0].replace(
            '{"reward"', '{self.actions[self.side]: 1, "reward"'
        )
    )
    own = {"instances": 16, "rollout": 8, "hidden": 128, "episodes": 16, "learning_rate": 0.003}
    trained = train("lamp.py", own, curiosity="none", steps=4000, jobs=1)
    assert trained.metrics["mean_return"] > 0.9


def test_a_run_too_short_to_learn_says_so(project):
    project.write()
    assert any("Nothing was learned" in notice for notice in train(steps=50).notices)


def test_a_model_for_an_array_of_another_shape_is_refused(project):
    Path("lamp.py").write_text(LAMP.replace("OBSERVATION", "np.zeros(2)"))
    folder = train("lamp.py", steps=50).folder
    assert playprobe.explore("lamp.py", agent="ppo", model=folder, steps=5, jobs=1).status == 0
    Path("lamp.py").write_text(LAMP.replace("OBSERVATION", "np.zeros(3)"))
    with pytest.raises(PlayprobeError, match="observation of another shape"):
        playprobe.explore("lamp.py", agent="ppo", model=folder, steps=5, jobs=1)


def test_the_files_settings_of_ppo_reach_it_and_no_other_agent(project):
    project.write()
    Path("playprobe.toml").write_text('model = "run"\n[agent_options]\nrollout = 8\n')
    [notice] = train(steps=100, own={"patience": 0}).notices
    assert "No episode earned anything" in notice  # So it did make an update.
    assert Path("run/model.ppo").exists()
    assert project.run("explore", "new/game.py", "--steps", "1e2").returncode == 0
    assert len(playprobe.compare_agents("random,ppo", "new/game.py", steps=9, seeds=1).runs) == 2


def test_a_budget_that_loading_the_agent_uses_up_still_gets_some_play(project):
    report = playprobe.explore("kitchen", "1-clean", agent="ppo", budget=0.01, jobs=1, html=False)
    assert report.metrics["steps"] > 0
    assert report.status == 0
