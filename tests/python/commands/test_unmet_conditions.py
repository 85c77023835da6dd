"""Search that follows comparisons, plans and maps, and goes on from earlier play."""

import json
import runpy
import shutil
import textwrap
import weakref
from pathlib import Path

import pytest

import playprobe
from playprobe import _core
from playprobe.engines.python.tapping import Tapper
from playprobe.errors import PlayprobeError
from playprobe.formats.state import GameState

HERE = Path(__file__).parent
GOAL = 'import random\n\n\ndef goal():\n    return "Won."\n\n\nclass Game:\n'

KEYPAD = """
    actions = [f"press {digit}" for digit in range(10)] + ["enter"]

    def reset(self, seed):
        self.typed, self.code = "", CODE

    def step(self, action):
        if action != "enter":
            self.typed += action[-1]
            return f"A note says {self.code}." if len(self.typed) == 3 else None
        typed, self.typed = self.typed, ""
        if TEST:
            return goal()

    def facts(self):
        return {"keys": len(self.typed)}
"""
OBSTACLES = {
    "a literal": KEYPAD.replace("CODE", "0").replace("TEST", 'typed == "739218"'),
    "a number": KEYPAD.replace("CODE", "0").replace("TEST", "int(typed or 0) == 904417"),
    "a printed code": KEYPAD.replace("CODE", "random.Random(seed).randrange(10**5, 10**6)").replace(
        "TEST", "hash(typed) == hash(str(self.code))"
    ),
    "a typed word": """
    free_text = True
    actions = ["look", "say hello"]

    def reset(self, seed):
        pass

    def step(self, action):
        verb, _, rest = action.partition(" ")
        if verb == "say" and rest.startswith("open sesame"):
            return goal()

    def facts(self):
        return {}
""",
    "a hidden count": """
    actions = ["pray", "ring", "swear", "nap"]

    def reset(self, seed):
        self.prayers = 0

    def step(self, action):
        self.prayers = 0 if action == "swear" else self.prayers + (action == "pray")
        if action == "ring":
            prayers, self.prayers = self.prayers, 0
            if prayers >= 150:
                return goal()

    def facts(self):
        return {}
""",
    "a maze": """
    MOVES = {"n": (0, -1), "s": (0, 1), "w": (-1, 0), "e": (1, 0)}
    actions = [*MOVES, "dig", "sing"]

    def reset(self, seed):
        self.x = self.y = 0

    def step(self, action):
        if action in self.MOVES:
            x, y = self.x + self.MOVES[action][0], self.y + self.MOVES[action][1]
            wall = x % 2 and y != (19 if x % 4 == 1 else 0)
            if 0 <= x <= 20 and 0 <= y < 20 and not wall:
                self.x, self.y = x, y
        return {"dig": {(20, 13): goal}}.get(action, {}).get((self.x, self.y), str)()

    def facts(self):
        return {"x": self.x, "y": self.y}
""",
}
SHIP = """
    actions = ["work", "buy ship"]

    def reset(self, seed):
        self.gold = 0

    def step(self, action):
        self.gold = min(self.gold + (action == "work"), 212)
        if action == "buy ship" and self.gold >= 500:
            return goal()

    def facts(self):
        return {"gold": self.gold}
"""
# No comparison, fact or message tells how far the order has been followed.
LOCK = """
    actions = list("abcdefgh")

    def reset(self, seed):
        self.typed = ""

    def step(self, action):
        self.typed += action
        return {hash("hadbeefcafe"[::-1] * 2): goal}.get(hash(self.typed[::-1]), str)()

    def facts(self):
        return {}
"""
SOLUTION = list("hadbeefcafe" * 2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(body, file="game.py"):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(GOAL + body)


def reach(steps=60_000, **options):
    return playprobe.reach("game.py", "goal", steps=steps, jobs=1, **options)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("game", "most_steps"), [("grind", 480), ("password", 10)])
def test_a_long_grind_and_a_password_are_reached(game, most_steps, seed):
    shutil.copy(HERE / "games" / f"{game}.py", "game.py")
    [scenario] = reach(seed=seed).scenarios
    assert scenario.steps <= most_steps


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_an_obstacle_is_passed(obstacle):
    write(OBSTACLES[obstacle])
    [scenario] = reach(150_000).scenarios
    assert playprobe.replay(Path("playprobe-out", scenario.scenario)).status == 0


def test_a_miss_names_the_condition_and_the_best_value():
    write(SHIP)
    [miss] = reach(20_000).not_reached
    assert miss["nearest"] == "it needs gold >= 500 (game.py:17); the best was 212"


def test_an_edit_that_is_not_reached_says_why():
    write(SHIP, "old/game.py")
    write(SHIP.replace("return goal()", 'return goal() + "!"'), "new/game.py")
    [edit] = playprobe.check("game.py", "old", "new", steps=20_000).edits
    assert edit["status"] == "not_reached"
    assert edit["detail"] == "It needs gold >= 500 (game.py:17); the best was 212."


def test_an_edited_condition_is_taken_to_where_old_and_new_disagree():
    game = SHIP.replace(
        'min(self.gold + (action == "work"), 212)', 'self.gold + (action == "work")'
    )
    write(game, "old/game.py")
    write(game.replace(">= 500", "> 500"), "new/game.py")
    [finding] = playprobe.check("game.py", "old", "new", steps=20_000).findings
    assert finding.summary == "`buy ship`: prints '', was 'Won.'"


def test_an_edited_condition_that_never_turned_says_so():
    write(SHIP, "old/game.py")
    write(SHIP.replace(">= 500", "> 500"), "new/game.py")
    [edit] = playprobe.check("game.py", "old", "new", steps=20_000).edits
    assert edit["status"] == "no_effect"
    assert "needs gold > 500 (game.py:17); the best was 212" in edit["detail"]


@pytest.mark.parametrize("seed", range(3))
def test_a_crash_at_the_far_edge_of_a_map_is_found_by_a_short_way(seed):
    case = HERE / "updates" / "far-edge"
    report = playprobe.check("game.py", case / "old", case / "new", steps=40_000, seed=seed)
    [crash] = report.findings
    assert crash.summary.startswith("IndexError in Game.tile")
    assert crash.steps < 80


def record(actions, game="game.py"):
    turns = "".join(f"  - input: {action}\n" for action in actions)
    Path("played.yaml").write_text(f"game: {game}\nturns:\n{turns}")


def test_recorded_play_leads_search_and_what_it_reached_is_kept():
    write(LOCK)
    assert reach(3000, state="alone").status == 1
    record(SOLUTION)
    assert reach(3000, start_from=["played.yaml"]).status == 0
    assert reach(3000).status == 0


def test_explore_starts_from_recorded_play_too():
    write(LOCK)
    record(SOLUTION)
    report = playprobe.explore("game.py", steps=3000, start_from=["played.yaml"])
    assert "goal" in report.coverage["functions"]["game.py"]
    [episodes] = Path(".playprobe").rglob("*.episodes")
    assert reach(3000, state="other", start_from=[episodes]).status == 0


def test_recorded_actions_that_the_game_has_lost_are_named():
    write(LOCK)
    record([*SOLUTION[:2], "kick", *SOLUTION[2:]])
    options = {"steps": 3000, "start_from": ["played.yaml"]}
    reached, explored = reach(**options), playprobe.explore("game.py", **options)
    assert reached.status == 0
    for report in (reached, explored):
        assert any("`kick`, which the game does not have" in each for each in report.notices)


def test_recorded_play_of_another_game_is_refused():
    write(LOCK)
    record(SOLUTION, "other.py")
    with pytest.raises(PlayprobeError, match=r"holds no play of game\.py"):
        reach(start_from=["played.yaml"])


@pytest.mark.parametrize("text", ["{", "[]", json.dumps({"scripts": [{"seed": -1, "actions": 3}]})])
def test_damaged_deepest_play_is_done_without(text):
    write(OBSTACLES["a literal"])
    reach()
    [file] = Path(".playprobe").rglob("deepest.json")
    file.write_text(text)
    assert reach().status == 0


def test_a_short_run_leaves_some_of_a_long_runs_deepest_play():
    state = GameState(Path("state"), "game.py")
    for seeds in (range(6), range(6, 12)):
        state.add_deepest_play([_core.Script(seed, [str(n)]) for n in range(11) for seed in seeds])
    assert {each.seed for each in state.deepest_play()} == {0, 1, 2, 6, 7, 8}


def test_reach_keeps_its_result_if_the_deepest_play_cannot_be_written():
    write(OBSTACLES["a literal"])
    (GameState(Path(".playprobe"), "game.py").folder / "deepest.json").mkdir(parents=True)
    assert reach().status == 0


def test_taps_keep_no_closure_of_the_game_alive():
    def make():
        return lambda: None

    closure = make()
    watched, tapper = weakref.ref(closure), Tapper()
    Path("other.py").write_text("def play(n):\n    return n > 1\n")
    other = runpy.run_path("other.py")
    assert len(tapper.tap([other["play"].__code__])) == 1
    del closure
    assert watched() is None


def test_tapped_code_plays_as_it_did():
    """Each operand is evaluated once and in order, and objects keep their own comparisons."""
    write(
        """
    actions = ["go", "stay"]

    class Odd:
        def __init__(self, log):
            self.log = log

        def __lt__(self, other):
            self.log.append("lt")
            return self

        def __bool__(self):
            self.log.append("bool")
            return False

    def reset(self, seed):
        self.__turns = 0

    def step(self, action):
        log = []
        note = lambda value: log.append(value) or value
        self.__turns += 1
        if note(1) < note(2) < note(0) < note(5) or self.Odd(log) < 3:
            log.append("never")
        while (size := len(log)) < 7 and not any(note(each) for each in (0, "")):
            pass
        assert (log, size) == ([1, 2, 0, "lt", "bool", 0, ""], 7), log
        if all([self.__turns == 40, super().__repr__()]):
            return goal()

    def facts(self):
        return {}
"""
    )
    report = playprobe.explore("game.py", steps=3000)
    assert (report.findings, report.unconfirmed) == ([], [])
    assert "goal" in report.coverage["functions"]["game.py"]


def test_a_compiled_game_is_led_by_its_comparisons():
    Path("game").mkdir()
    Path("game/lock.c").write_text(
        textwrap.dedent("""\
        #include <playprobe.h>
        static long code;
        static int opened;
        void open_door(void) { opened = 1; }
        void open_vault(void) { opened = 2; }
        void playprobe_actions(playprobe_out* out) {
          const char* names[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "enter"};
          for (int i = 0; i < 11; ++i) playprobe_name(out, names[i]);
        }
        void playprobe_reset(uint32_t seed) { code = opened = 0; }
        const char* playprobe_step(int action, const char* name) {
          if (action < 10) {
            code = code % 100000 * 10 + action;
            return 0;
          }
          if (code == 739218)
            open_door();
          if (code > 5000000)
            open_vault();
          return 0;
        }
        void playprobe_facts(playprobe_out* out) { playprobe_int(out, "opened", opened); }
        """)
    )
    options = {"at": "game", "build": "cc {flags} lock.c -o liblock.so", "steps": 30_000}
    assert playprobe.reach("liblock.so", "open_door", **options).scenarios[0].steps == 7
    [miss] = playprobe.reach("liblock.so", "open_vault", **options).not_reached
    assert "`if (code > 5000000)` (lock.c:18); the best was 999999 against" in miss["nearest"]
