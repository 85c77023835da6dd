"""`train ca2`, and the jobs that play by its model."""

import json
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError, _core

# Random play seldom gets to `retire`, since a rest costs all that was gathered.
HARD = {
    "step": 'if action == "rest":\n    self.lose_all()',
    "sell": "if self.gold >= 40:\n    self.retire()",
    "members": "def retire(self):\n    self.reward = 1\n"
    "def lose_all(self):\n    self.wood = self.pick = self.ore = self.swords = 0",
}
UNTRACED = """
import json, sys
print(json.dumps({"playprobe": 1, "actions": ["a"]}), flush=True)
for line in sys.stdin:
    print(json.dumps({"facts": {"stepped": "step" in line}}), flush=True)
"""
SMALL = {"width": 32, "batch": 128, "limit": 40, "episodes": 8, "learning_rate": 0.005}


def train(game="game.py", at="new", steps=20_000, settings=None, **options):
    own = SMALL | (settings or {})
    options = {"jobs": 1, "device": "cpu", "steps": steps, "agent_options": own} | options
    return playprobe.train("ca2", game, at, **options)


def marks(training, name):
    return next(each for each in training.functions if each["function"].endswith(name))


def test_it_learns_a_hard_function_and_every_job_plays_by_the_model(project):
    project.write(both=HARD, new={"self.reward = 1": "self.reward = 2"})
    training = train(at="old", steps=150_000)
    retire = marks(training, "Game.retire")
    assert retire["random"] < 0.1 < 0.85 < retire["success"]
    assert retire["steps"] < 25
    stored = json.loads(training.path.read_text())
    assert stored["metrics"]["success_rate"] == training.evaluation["success_rate"] > 0.85
    assert training.evaluation["success_rate_low"] < stored["metrics"]["success_rate"]
    assert training.curve.is_file()

    few = {"steps": 150, "jobs": 1}
    assert playprobe.reach("game.py", "retire", "old", agent="random", **few).status == 1
    for agent in ("ca2", "archive"):
        reached = playprobe.reach("game.py", "retire", "old", agent=agent, graph=False, **few)
        assert (
            playprobe.replay(reached.path.parent / reached.scenarios[0].scenario, "old").status == 0
        )

    few = {"steps": 400, "jobs": 1, "graph": False}
    assert not playprobe.check("game.py", "old", "new", state="other", **few).findings
    [finding] = playprobe.check("game.py", "old", "new", **few).findings
    assert "reward" in finding.summary

    explored = playprobe.explore(
        "game.py", "old", agent="ca2", model=training.folder, state="fresh", steps=1000, jobs=1
    )
    assert "Game.retire" in explored.coverage["functions"]["game.py"]
    graph = _core.Graph(next(Path("fresh").glob("*/graph.sqlite")))
    assert any(rule.action == "sell" for rule in graph.mined("old").rules)


def test_a_model_fine_tunes_on_a_version_with_other_actions_and_functions(project):
    newer = {
        '["chop",': '["pray", "chop",',
        "    def sell(self):": "    def pray(self):\n        pass\n\n    def sell(self):",
        '        if action == "chop"': '        if action == "pray" and self.pick:\n'
        '            self.pray()\n        if action == "chop"',
    }
    project.write(both=HARD, new=newer)
    first = train(at="old", steps=100_000)
    reached = playprobe.reach("game.py", "sell", "new", agent="ca2", steps=100, jobs=1)
    assert reached.status == 0
    unmet = playprobe.reach("game.py", "pray", "new", agent="ca2", steps=100, jobs=1)
    assert "never met Game.pray" in unmet.notices[0]
    tuned = train(resume=first.folder, steps=40_000)
    assert tuned.metrics["model_steps"] > 140_000
    assert min(marks(tuned, name)["success"] for name in ("Game.pray", "Game.sell")) > 0.8
    assert (first.folder / "earlier-data/1/replayed").exists()


def test_steps_fix_the_model_and_its_data_reads_as_arrays(project):
    runs = [train("kitchen", None, 40_000, jobs=2, state=state) for state in "ab"]
    assert len({(run.folder / "model.ca2").read_bytes() for run in runs}) == 1

    data = playprobe.load_demonstrations(runs[0].folder)
    goal = next(i for i, name in enumerate(data.functions) if name.endswith(":finish_chopping"))
    episode = data.episodes[(data.episodes["goal"] == goal) & (data.episodes["start"] == 0)][0]
    take, chop = data.steps_of(episode)
    assert [data.actions[step["action"]].split()[0] for step in (take, chop)] == ["take", "chop"]
    assert goal in data.calls_of(chop)["function"]
    assert goal not in data.calls_of(take)["function"]
    assert "holding" in {data.facts[name] for name in data.readings_of(chop)["name"]}


@pytest.mark.parametrize("method", ["bc", "iql"])
def test_a_baseline_learns_from_another_runs_data_with_the_updates_asked_for(project, method):
    first = train("kitchen", None)
    settings = {"method": method, "stack": "none", "improve": 0}
    second = train("kitchen", None, 128 * 160, settings, data=first.folder)
    assert second.evaluation["updates"] == 160
    assert second.evaluation["demonstrations"] == first.evaluation["demonstrations"]
    assert second.evaluation["success_rate"] > second.evaluation["random_rate"]


def test_it_learns_from_frames_and_from_a_persons_recording(project):
    turns = "".join(f"\n- input: {each}" for each in ("wait", "take onion", "wait", "chop onion"))
    Path("mine.yaml").write_text(f"name: Mine\ngame: kitchen\nturns:{turns}\n")
    assert project.run("play", "mine.yaml", "--record", "mine.episodes").returncode == 0
    training = train("kitchen", None, 8000, {"improve": 0}, data="mine.episodes", observe="frames")
    assert marks(training, ":finish_chopping")["steps"] < 4
    data = playprobe.load_demonstrations(training.folder)
    assert data.episodes["steps"].max() == 2
    assert data.frames.ndim == 4
    assert data.frames[0].any()


def test_it_learns_from_sampled_traces(project):
    first = train("kitchen", None, 5000)
    sampled = train("kitchen", None, 128 * 160, {"improve": 0}, data=first.folder, trace="sample")
    assert marks(sampled, ":finish_chopping")["success"] > 0.5


def test_a_run_of_ppo_is_data(project):
    ppo = playprobe.train("ppo", "kitchen", steps=20_000, jobs=1, device="cpu")
    training = train("kitchen", None, 4000, {"improve": 0}, data=ppo.folder)
    assert training.evaluation["demonstrations"] > 20
    with pytest.raises(PlayprobeError, match="model of ppo, not of ca2"):
        playprobe.explore("kitchen", agent="ca2", model=ppo.folder)


def test_what_does_not_fit_is_refused_with_the_reason(project):
    project.write()
    with pytest.raises(PlayprobeError, match="train ca2"):
        playprobe.explore("kitchen", agent="ca2")
    run = train("kitchen", None, 5000).folder
    Path("mute.py").write_text(UNTRACED)
    untraced = playprobe.explore(f"exec:{sys.executable} mute.py", steps=50, jobs=1, state="mute")
    Path("cut.episodes").write_bytes((run / "play.episodes").read_bytes()[:200])
    Path("a.yaml").touch()
    refusals = {
        "play of kitchen, not of game.py": lambda: train(data=run),
        "is play of kitchen, not": lambda: train(data=run / "play.episodes"),
        "trained on kitchen, not on game.py": lambda: train(resume=run),
        "on kitchen, not on blockworld": lambda: playprobe.reach("blockworld", "die", model=run),
        "cut short": lambda: train("kitchen", None, data="cut.episodes"),
        "a scenario": lambda: train(data="a.yaml"),
        "nothing at": lambda: train(data="missing"),
        "holds no play": lambda: train(data="old"),
        "another shape than width=64": lambda: train("kitchen", None, 9, {"width": 64}, resume=run),
        "give --data": lambda: train(settings={"improve": 0}, state="empty"),
        "leave out --data": lambda: playprobe.train("ppo", "kitchen", data=run),
        "have no traces": lambda: train(untraced.game, None, data="mute"),
    }
    for reason, attempt in refusals.items():
        with pytest.raises(PlayprobeError, match=reason):
            attempt()
    assert not list(Path("empty").glob("*/ca2-*"))


def test_a_model_of_another_game_in_a_file_of_the_same_name_is_refused(project):
    project.write()
    few = train(steps=2000)
    assert "updates. Train it for longer." in " ".join(few.notices)
    Path("old/game.py").write_text(
        "class Game:\n    actions = ['left']\n    def reset(self, seed): pass\n"
        "    def step(self, action): pass\n    def facts(self): return {}\n"
    )
    with pytest.raises(PlayprobeError, match="knows none of this game's actions"):
        playprobe.reach("game.py", "step", "old", agent="ca2", steps=50, jobs=1)
    page = Path("playprobe-out/report.html").read_bytes()
    assert playprobe.reach("game.py", "step", "old", steps=50, jobs=1).status == 0
    assert Path("playprobe-out/report.html").read_bytes() == page  # It is `train`'s.


def test_a_damaged_model_that_was_not_asked_for_does_not_stop_a_job(project):
    file = train("kitchen", None, 5000).folder / "model.ca2"
    file.write_bytes(file.read_bytes()[:999])
    reached = playprobe.reach("kitchen", "use_bin", steps=2000, jobs=1)
    assert reached.status == 0
    assert "damaged" in reached.notices[0]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_ended_goes_on_with_its_data(project, ending):
    first = train("kitchen", None, 5000)
    log = first.folder / "progress.jsonl"
    size = log.stat().st_size
    shutil.rmtree("playprobe-out")
    process = project.start("train", "ca2", "kitchen", "--resume", first.folder, "--budget", 12)
    while process.poll() is None and log.stat().st_size < size + 600:
        time.sleep(0.1)
    process.send_signal(ending)
    process.communicate()
    assert not Path("playprobe-out/report.json").exists()
    again = train("kitchen", None, 5000, resume=first.folder)
    assert again.evaluation["demonstrations"] > first.evaluation["demonstrations"]
