import json
import shutil
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError

DUEL = Path(__file__).with_name("updates") / "win-rate"
HARMLESS = {"min(self.life) == 0": "0 in self.life", "1 - self.turn\n": "(self.turn + 1) % 2\n"}
DRAW = {"self.life, self.turn = [5, 5], 0": "self.life, self.turn = [5, 5], 0; self.rng.random()"}

# Whoever takes the last stone wins. From a multiple of three, good play wins for the second seat.
NIM = """\
class Game:
    actions = ["take 1", "take 2", "resign"]
    def reset(self, seed):
        self.stones, self.turn, self.winner = 4, 0, None
    def step(self, action):
        self.stones -= {"take 1": 1, "take 2": 2}.get(action, 0)
        if action == "resign" or self.stones <= 0:
            self.winner = self.turn ^ (action == "resign")
        self.turn ^= 1
    def facts(self):
        return {"stones": self.stones, "player": self.turn, "done": self.winner is not None}
    def returns(self):
        return [self.winner == 0, self.winner == 1]
"""
PENNIES = """\
import gymnasium, pettingzoo
class Game(pettingzoo.ParallelEnv):
    metadata, render_mode, possible_agents = {}, None, ["even", "odd"]
    def action_space(self, agent):
        return gymnasium.spaces.Discrete(2)
    observation_space = action_space
    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        return dict.fromkeys(self.agents, 0), {agent: {} for agent in self.agents}
    def step(self, actions):
        won, agents, self.agents = actions["even"] == actions["odd"], self.agents, []
        over, cut, infos = ({agent: value for agent in agents} for value in (True, False, {}))
        return actions, {"even": float(won), "odd": float(not won)}, over, cut, infos
"""


def write(source, edits, version="new"):
    for before, after in edits.items():
        assert before in source
        source = source.replace(before, after)
    Path(version).mkdir(exist_ok=True)
    Path(version, "game.py").write_text(source)


def duel(edits=None, *, shifted=True):
    shutil.copytree(DUEL / "old", "old")
    write((DUEL / ("new" if shifted else "old") / "game.py").read_text(), edits or {})


def balance(steps, **options):
    return playprobe.balance("game.py", "old", "new", steps=steps, jobs=2, **options)


def statistic(report, players, name, seat=0, of=""):
    [own] = (each["statistics"] for each in report.balance if each["players"] == players)
    [found] = (x for x in own if (x["statistic"], x["seat"], x["of"]) == (name, seat, of))
    return found


def test_players_who_try_to_win_show_the_true_odds_and_the_edit_is_named(project):
    duel(HARMLESS)
    report = balance(1_000_000)
    wins = statistic(report, "search", "wins")
    assert (wins["old"], wins["new"]) == pytest.approx((0.55, 0.84), abs=0.04)
    [finding] = report.findings
    assert (finding.kind, finding.line, report.status) == ("balance", 14, 1)
    assert finding.summary.startswith("With tree search, seat 0 wins 8")
    assert wins["edits"] == finding.edits == [edit["id"] for edit in report.edits]
    assert statistic(report, "search", "picks", of="bow")["new"] < 0.1
    assert project.statuses(report, finding) == (0, 1)
    assert json.loads(report.path.read_text())["balance"] == report.balance


def test_other_luck_is_no_shift_and_the_report_says_how_small_a_one_it_could_see(project):
    duel(DRAW, shifted=False)
    done = project.run("balance", "game.py", "--old", "old", "--new", "new", "--steps", 300_000)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" points could be seen") == 2
    report = json.loads(Path("playprobe-out/report.json").read_text())
    [wins, *_] = report["balance"][0]["statistics"]
    assert wins["old"] != wins["new"]
    assert 0.02 < wins["could_see"] < 0.15


def test_a_run_too_short_to_compare_anything_does_not_pass(project):
    duel()
    report = balance(400)
    assert report.status == 2
    assert "Too few matches" in report.notices[0]


def test_without_chance_search_looks_ahead_for_each_seat_and_a_policy_plays_too(project):
    write(NIM, {}, "old")
    write(NIM, {"= 4, 0": "= 3, 0"})
    Path("greedy.py").write_text(
        "def policy(turn): return f'take {1 + (turn.facts[\"stones\"] < 4)}'"
    )
    report = balance(60_000, agent="greedy.py")
    wins = statistic(report, "search", "wins")
    assert wins["old"] > 0.9 and wins["new"] < 0.1
    assert statistic(report, "random", "opening_wins", of="resign")["new"] == 0
    assert report.balance[2]["never_used"]["new"] == ["take 1", "resign"]
    assert statistic(report, "agent", "length")["old"] == 3
    assert project.statuses(report, report.findings[0]) == (0, 1)


@pytest.mark.parametrize(
    ("note", "status"), [("The first seat's win rate is higher.", 0), ("Quieter music.", 1)]
)
def test_a_note_can_declare_a_shift(project, note, status):
    duel()
    Path("notes.md").write_text(f"- {note}\n")
    report = balance(100_000, notes="notes.md", html=False)
    assert (report.status, [each.declared for each in report.findings]) == (status, [not status])


def test_a_noted_edit_does_not_hide_a_smaller_silent_one(project):
    duel({"[5, 5], 0": "[6, 5], 0"})
    Path("notes.md").write_text("- The first seat's win rate is higher.\n")
    report = balance(400_000, notes="notes.md", html=False)
    assert (len(statistic(report, "random", "wins")["edits"]), report.status) == (2, 1)


def test_a_crash_in_a_match_is_a_finding(project):
    duel({"self.life[1 - self.turn] -= 1": "self.life[1 - self.turn] -= 1; 1 / sum(self.life[1:])"})
    report = balance(20_000, html=False)
    assert (report.findings[0].kind, report.status) == ("crash", 1)


def test_check_gives_the_headline(project):
    duel()
    report = playprobe.check("game.py", "old", "new", steps=200_000, jobs=2)
    shift, change = sorted(report.findings, key=lambda each: each.kind)
    assert (shift.kind, change.kind, shift.edits) == ("balance", "change", change.edits)
    assert {each["statistic"] for own in report.balance for each in own["statistics"]} == {"wins"}


def test_a_game_with_seats_has_to_say_whose_turn_it_is(project):
    write(NIM, {'"player"': '"turn"'}, "old")
    write(NIM, {'"player"': '"turn"'})
    with pytest.raises(PlayprobeError, match="its fact `player` has to be whose turn it is"):
        balance(1000)


def test_a_parallel_pettingzoo_environment_plays_as_it_is(project):
    write(PENNIES, {}, "old")
    write(PENNIES, {'"] == actions': '"] >= actions'})
    wins = statistic(balance(30_000, html=False), "random", "wins")
    assert (wins["old"], wins["new"]) == pytest.approx((0.5, 0.75), abs=0.04)
    assert wins["moved"]


def test_pettingzoo_gives_turns_masks_and_returns(project):
    Path("four.py").write_text(
        "from pettingzoo.classic.connect_four.connect_four import env as Game"
    )
    turns = [{"input": column} for column in "0000001212121"]
    turns[0]["expect"] = {"facts": {"player": 1}}
    turns[5]["expect"] = {"legal": {"0": False, "1": True}}
    turns[-1]["expect"] = {"facts": {"returns.0": 1, "returns.1": -1, "done": True}}
    Path("win.yaml").write_text(json.dumps({"game": "four.py", "turns": turns}))
    assert playprobe.replay("win.yaml").results[0].failures == []
