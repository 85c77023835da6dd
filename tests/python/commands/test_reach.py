"""`reach`."""

import json

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.formats.scenario import load_scenario

RICH = {
    "sell": "if self.gold >= 40:\n    self.retire()\nif self.gold > 999:\n    self.buy_castle()",
    "members": "def retire(self):\n    pass\ndef buy_castle(self):\n    pass",
}


def reach(project, target=None, **options):
    project.write(both=RICH)
    outcome = playprobe.reach("game.py", target, "new", **{"steps": 20_000, "jobs": 1} | options)
    for route in outcome.scenarios:
        assert playprobe.replay(outcome.path.parent / route.scenario, "new").status == 0
    return outcome


def line_of(project, text):
    lines = (project.folder / "new/game.py").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_the_scenario_is_the_shortest_and_expects_the_call(project):
    outcome = reach(project, "sell")
    [route] = outcome.scenarios
    assert (outcome.status, route.reaches, route.steps) == (0, ["game.py:Game.sell"], 8)
    scenario = load_scenario(outcome.path.parent / route.scenario)
    assert scenario.turns[-1].expect.calls == ("Game.sell",)
    assert outcome.metrics["steps"] < 20_000


def test_a_line_is_a_target(project):
    project.write(both=RICH)
    line = line_of(project, "self.ore += 1")
    [route] = reach(project, f"game.py:{line}").scenarios
    assert (route.reaches, route.steps) == ([f"game.py:{line}"], 4)


def test_a_target_not_reached_fails_and_says_how_near_play_came(project):
    outcome = reach(project, "Game.buy_castle")
    [missed] = outcome.not_reached
    assert outcome.status == 1
    assert f"as far as line {line_of(project, 'gold > 999')} of Game.sell" in missed["nearest"]


def test_all_covers_what_play_reaches_and_lists_the_rest(project):
    outcome = reach(project, all=True)
    reached = {name for route in outcome.scenarios for name in route.reaches}
    assert reached == {f"game.py:Game.{name}" for name in ("reset", "step", "sell", "retire")}
    assert len(outcome.scenarios) == 1
    assert [each["target"] for each in outcome.not_reached] == ["game.py:Game.buy_castle"]


def test_all_goes_on_where_play_leaves_the_listed_files(project):
    project.write(both=RICH)
    (project.folder / "new/game.py").rename(project.folder / "new/mine.py")
    (project.folder / "adapter.py").write_text("from mine import Game\n")
    outcome = playprobe.reach("adapter.py", None, "new", all=True, steps=20_000, jobs=1)
    assert any("mine.py:Game.retire" in route.reaches for route in outcome.scenarios)


def test_all_covers_the_kitchen(project):
    outcome = playprobe.reach("kitchen", None, "4-clean", all=True, steps=400_000, jobs=1)
    assert outcome.metrics["targets_reached"] >= outcome.metrics["targets"] - 1 >= 31


def test_a_later_run_replaces_the_scenarios_of_an_earlier_one(project):
    reach(project, "sell")
    outcome = reach(project, "step")
    assert len(list(outcome.path.with_name("scenarios").iterdir())) == 1


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("retier", "nearest: Game.retire"),
        ("game.py:1", r"has no code that play runs\. Line \d+ has"),
        ("gmae.py:20", "nearest: game.py"),
        (None, "either a TARGET"),
    ],
)
def test_an_unknown_target_gets_the_nearest(project, target, message):
    with pytest.raises(PlayprobeError, match=message):
        reach(project, target, steps=100)


def test_an_ambiguous_target_gets_the_candidates(project):
    project.write(
        both={"class Game:": "class Shop:\n    def sell(self):\n        pass\nclass Game:"}
    )
    with pytest.raises(PlayprobeError, match=r"game\.py:Game\.sell, game\.py:Shop\.sell"):
        playprobe.reach("game.py", "sell", "new")


def test_the_command_takes_a_built_in_game_from_the_settings(project):
    (project.folder / "playprobe.toml").write_text('game = "kitchen"')
    run = project.run("reach", "pick_up", "--steps", 5000)
    assert run.returncode == 0
    [route] = json.loads((project.folder / "playprobe-out/report.json").read_text())["scenarios"]
    assert route["steps"] == 1
    assert project.run("reach", "kitchen", "pick_upp").returncode == 2
