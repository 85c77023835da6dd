"""A folder holds one sample of each format as it was first stored. Never edit one: add a folder.

The story under the package's `library`, and the recording in `examples/golden`, are samples too.
"""

import shutil
from pathlib import Path

import pytest

import playprobe
from playprobe.formats.accepted import read_accepted
from playprobe.formats.state import GameState

FEW = {"state": "state", "jobs": 1, "html": False}


@pytest.fixture(params=["1"])
def stored(request, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "game")
    monkeypatch.chdir(tmp_path / "game")
    return GameState(Path("state"), "game.py")


def test_a_scenario_a_report_and_accepted_findings(stored):
    assert playprobe.replay("out/scenarios").status == 0
    expected = {"2de431": "Meant (`sell`: gold 6, was 5)"}
    assert read_accepted(Path("playprobe-accepted.yaml")) == expected
    playprobe.accept("2de431", reason="Meant", out="out", accepted="other.yaml")
    assert read_accepted(Path("other.yaml")) == expected


def test_facts_episodes_and_the_graph(stored):
    assert stored.shown_facts() >= {"ore", "gold"}
    episodes = playprobe.load_episodes(stored.episode_files()[0]).episodes
    assert any(each.facts(each.length).get("gold") for each in episodes)
    graph = playprobe._core.Graph(stored.folder / "graph.sqlite")
    sales = [r.value for v in ("old", "new") for r in graph.mined(v).rules if r.fact == "gold"]
    assert sales == [5, 6]


@pytest.mark.parametrize("other", [None, "curious_for_code.ppo"])
def test_a_ppo_run_goes_on(stored, other):
    if other:  # The same model, but for that one setting.
        shutil.copy(other, stored.folder / "ppo-1" / "model.ppo")
    run = playprobe.train("ppo", "game.py", resume=stored.folder / "ppo-1", steps=100, **FEW)
    assert run.metrics["model_steps"] >= 2500 + run.metrics["steps"]


def test_a_ca2_model_plays_and_its_data_is_read(stored):
    data = playprobe.load_demonstrations(stored.folder / "ca2-1")
    assert "game.py:Game.sell" in {data.functions[each["goal"]] for each in data.episodes}
    reached = playprobe.reach("game.py", "sell", agent="ca2", steps=500, **FEW)
    assert [route.steps for route in reached.scenarios] == [3]


def test_a_comparison_keeps_its_runs(stored):
    shutil.copytree(".", "old", ignore=shutil.ignore_patterns("state", "old"))
    Path("old/game.py").write_text("class Game: 1 / 0")  # So nothing can be played again.
    kept = playprobe.compare_agents(
        "random", "game.py", at="old", seeds=1, steps=100, resume="bench"
    )
    assert [(run.functions, run.steps) for run in kept.runs] == [(3, 100)]
