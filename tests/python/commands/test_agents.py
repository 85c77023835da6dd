"""Each kind of agent in `explore`, a user's own policy among them, and `compare_agents`."""

import csv
import json
import math
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import playprobe
from playprobe import PlayprobeError
from playprobe.commands.compare.measures import Estimate

NOTEBOOK = Path(__file__).parents[3] / "examples" / "agents.ipynb"
RECIPE = ["chop", "chop", "chop", "make pick", "mine", "mine", "make sword", "sell"]
CRASH = {"sell": "raise KeyError('x')"}


def follow_recipe(turn):
    return RECIPE[turn.step % len(RECIPE)]


@pytest.mark.parametrize(
    "agent", ["ga", "ppo", "ppo:curiosity=icm+count:rollout=64", follow_recipe]
)
def test_findings_and_episodes_are_stored_alike_whoever_plays(project, agent):
    project.write(new=CRASH)
    report = playprobe.explore("new/game.py", agent=agent, steps=3000, jobs=1)
    [finding] = report.findings
    assert finding.steps == len(RECIPE)
    assert playprobe.replay(report.path.parent / finding.scenario).status == 1
    [path] = Path(".playprobe").rglob("*.episodes")
    assert playprobe.load_episodes(path).agent == getattr(agent, "__name__", agent)


def test_a_policy_file_gets_gymnasiums_observation_and_may_answer_with_a_number(project):
    Path("balance.py").write_text(
        "def policy(turn):\n"
        "    assert turn.step < 60, f'lasted {turn.observation.dtype}'\n"
        "    return (turn.observation[2:].sum() > 0).astype(int)\n"
    )
    done = project.run("explore", "gym:CartPole-v1", "--agent", "balance.py", "--steps", 200)
    assert done.returncode == 2
    assert "the policy failed" in done.stderr
    assert "AssertionError: lasted float32" in done.stderr


def test_a_policy_sees_a_built_in_game_as_gymnasium_shows_it(project):
    import gymnasium

    space = gymnasium.make("playprobe:playprobe/Kitchen-v0").observation_space
    shape = space.shape

    def policy(turn):
        assert (turn.observation.shape, turn.observation.dtype) == (shape, "uint8")
        return "wait"

    report = playprobe.explore("kitchen:keys", agent=policy, steps=50, jobs=1)
    assert report.metrics["steps"] == 50


@pytest.mark.parametrize("agent", ["ppo", lambda turn: "rest"])
def test_an_episode_of_a_slow_game_outlasts_a_round(project, agent):
    slow = "time.sleep(0.004)\nself.turns += 1\nassert self.turns < 120"
    project.write(new={"reset": "self.turns = 0", "step": slow, ">= 100": ">= 1e9"})
    comparison = playprobe.compare_agents([agent], "new/game.py", budget=1.5, seeds=1)
    assert comparison.runs[0].bugs == 1


def test_a_random_policy_leaves_the_games_own_generator_alone(project):
    def policy(turn):
        import random

        return random.choice(turn.legal)

    edits = {"reset": "random.seed(seed)", "step": "assert random.random() > 0.002"}
    project.write(new=edits)
    report = playprobe.explore("new/game.py", agent=policy, steps=2000, jobs=1)
    assert (len(report.findings), report.unconfirmed) == (1, [])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"agent": lambda turn: "dance"}, "returned 'dance', which is not a legal action"),
        ({"agent": lambda turn: 6}, "returned 6, which is not a legal action"),
        ({"agent": "new/game.py"}, "does not define `policy`"),
        ({"agent": "missing.py"}, "no policy file"),
        ({"agent": "pop"}, "did you mean ppo"),
        ({"agent": "ga", "curiosity": "rnd"}, "ga has no setting 'curiosity'"),
        ({"model": "."}, "add --agent ppo"),
        ({"agent_options": "hidden"}, "--set must be NAME=VALUE"),
    ],
)
def test_a_bad_agent_is_named(project, options, reason):
    project.write()
    with pytest.raises(PlayprobeError, match=reason):
        playprobe.explore("new/game.py", steps=10, jobs=1, **options)


def test_a_comparison_measures_each_agent_on_equal_steps(project):
    project.write(new=CRASH | {"members": "def tasks(self): return ['pick', 'swords']"})
    agents = {"=recipe $x^$": follow_recipe, "idle": lambda turn: "rest"}
    comparison = playprobe.compare_agents(agents, "new/game.py", steps=300, seeds=[3, 4])
    means = {s.agent: {k: e.mean for k, e in s.measures.items()} for s in comparison.standings}
    for measures in means.values():
        assert measures.pop("seconds") >= 0
    assert means == {
        "=recipe $x^$": {"functions": 3, "elements": 4, "tasks": 2, "bugs": 1, "steps": 300},
        "idle": {"functions": 2, "elements": 0, "tasks": 0, "bugs": 0, "steps": 300},
    }
    with comparison.csv.open() as file:
        first, _ = csv.DictReader(file)
    assert (first["agent"], first["bugs_low"], first["runs"]) == ("'=recipe $x^$", "1.0", "2")
    assert all(plot.read_bytes().startswith(b"\x89PNG") for plot in comparison.plots)


def test_bench_compares_at_equal_time_and_resumes_only_on_the_same_terms(project):
    command = ("bench", "kitchen", "kitchen:keys", "--at", "1-clean", "--agents", "random,ga")
    command += ("--budget", 0.2, "--elements", "tomato,dragon")
    assert project.run(*command, "--seeds", 1).returncode == 0
    before = json.loads(Path("playprobe-out/comparison.json").read_text())["runs"]
    assert [run["elements"] for run in before] == [1] * 4
    assert all(run["seconds"] >= 0.2 for run in before)

    done = project.run(*command, "--seeds", 2, "--resume", "playprobe-out")
    assert "1.0 ± 0.0" in done.stdout
    assert json.loads(Path("playprobe-out/comparison.json").read_text())["runs"][::2] == before
    refused = project.run(*command, "--max-episode-steps", 9, "--resume", "playprobe-out")
    assert (refused.returncode, "max_episode_steps = 2000" in refused.stderr) == (2, True)


def test_an_interval_is_students():
    estimate = Estimate.of([1, 2, 3, 4, 5])
    assert estimate.margin == pytest.approx(2.776445 * math.sqrt(0.5))
    assert str(Estimate.of([2])) == "2.0"


def test_the_notebook_runs_and_its_agent_learns(project):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    check = """
assert trained.metrics["mean_return"] > 0.8
assert len(comparison.standings) == 5
assert [finding.kind for finding in report.findings] == ["crash"]
"""
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=280).execute()
