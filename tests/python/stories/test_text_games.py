"""`playtest` on games that are not story folders: Python objects and programs."""

import json
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

import playprobe
from playprobe import PlayprobeError

ADVENTURE = shutil.which("advent", path="/usr/games:/usr/bin")
CAVE = Path(__file__).parents[3] / "examples" / "colossal_cave.py"
LAMP = """
if said == "lamp take" and "take lamp" in self.said:
    raise KeyError(said)
return "A lamp hangs in the tower." if "lamp" in said else "What?"
"""


def turns():
    return [*map(json.loads, Path("playprobe-out/transcript.jsonl").read_text().splitlines())]


def program(source):
    Path("game.py").write_text(source)
    return f"exec:{sys.executable} game.py"


def test_the_player_is_seeded_uses_the_games_words_and_injects_edge_cases(text_game):
    game, runs = text_game('return "The walrus guards a harp."'), []
    for seed in (1, 2, 1):
        playprobe.playtest(game, turns=2000, seed=seed)
        runs.append([(turn["input"], turn["source"]) for turn in turns()])
    assert runs[0] == runs[2] != runs[1]
    assert any("walrus" in said for said, _ in runs[0][1:])
    shares = {name: count / 2000 for name, count in Counter(s for _, s in runs[0]).items()}
    for name, rate in {"direct": 0.05, "nonsense": 0.03, "repeat": 0.03}.items():
        assert shares[name] == pytest.approx(rate, abs=0.012)
    assert all(runs[0][n - 1][0] == said for n, (said, s) in enumerate(runs[0]) if s == "repeat")


def test_the_player_uses_what_it_has_taken_and_does_not_type_the_refusal(text_game):
    step = """
    if said == "use lamp" and "take lamp" in self.said:
        raise KeyError(said)
    return "Taken." if said == "take lamp" else "That baffles me."
    """
    result = playprobe.playtest(text_game(step), turns=300, budget=0.01)
    assert [finding.kind for finding in result.findings] == ["crash"]
    assert sum("baffles" in (turn["input"] or "") for turn in turns()) < 30
    assert not result.symptoms


def test_a_misspelt_part_of_a_turn_and_a_mistyped_command_are_errors(text_game):
    with pytest.raises(PlayprobeError, match="has `beats_hit` and no `beats`"):
        playprobe.playtest(text_game('return {"narration": "Hm.", "beats_hit": [], "mood": 1}'))
    with pytest.raises(PlayprobeError, match="can't open file"):
        playprobe.playtest(f"exec:{sys.executable} gmae.py")


def test_a_crash_is_shrunk_and_play_goes_on(text_game):
    result = playprobe.playtest(text_game(LAMP), turns=1500)
    [finding] = result.findings
    assert (result.status, result.metrics["steps"], finding.steps) == (1, 1500, 2)
    assert "raise KeyError(said)" in result.errors[0]["traceback"]
    scenario = result.path.parent / finding.scenario
    assert playprobe.replay(scenario).status == 1
    stopped = playprobe.playtest("game.py", turns=1500, stop_on_error=True)
    assert stopped.metrics["steps"] == result.errors[0]["turn"]
    assert playprobe.playtest("game.py", turns=1500, fail_on="hang").status == 0
    text_game(LAMP.replace("raise KeyError(said)", "pass"))
    assert playprobe.replay(scenario).status == 0


@pytest.mark.parametrize(("act", "kind"), [("os.abort()", "crash"), ("time.sleep(99)", "hang")])
def test_a_death_or_a_hang_is_one_error(text_game, act, kind):
    game = text_game(f'if said == "boom":\n    {act}\nreturn "Fine."')
    result = playprobe.playtest(game, turns=3, first_input=["a", "boom"], step_timeout=0.5)
    assert [(e["turn"], e["kind"]) for e in result.errors] == [(2, kind)]
    assert "in step" in result.errors[0]["traceback"]
    assert (result.findings[0].steps, result.metrics["turns_completed"]) == (1, 2)


def test_only_legal_actions_are_sent_and_none_after_the_ending(text_game):
    members = 'def legal_actions(self):\n    return ["look"]'
    step = 'assert said == "look" and self.turn < 4\n'
    step += 'return {"narration": "So.", "done": self.turn == 3}'
    game = text_game(step, members=members)
    ended = playprobe.playtest(game, nonsense_rate=0.9)
    assert (ended.status, ended.stopped, ended.metrics["steps"]) == (0, "ending", 3)
    assert playprobe.playtest(game, restart=True).metrics["turns_completed"] == 20


def test_a_games_own_calls_are_logged_and_counted(text_game):
    call = {"agent": "bard", "parsed": True, "retries": 1, "seconds": 2, "reply": "Sing!"}
    turn = {
        "narration": "A harp.",
        "replies": [{"character": "ida", "text": "Aye."}],
        "llm_calls": [call],
    }
    result = playprobe.playtest(text_game(f"return {turn!r}"), turns=3)
    assert [result.agents["bard"][n] for n in ("calls", "parse_rate", "retries")] == [3, 0, 3]
    logged = Path("playprobe-out/llm.jsonl").read_text().splitlines()
    assert [json.loads(line)["reply"] for line in logged] == ["Sing!"] * 3
    assert turns()[1]["replies"] == {"ida": "Aye."}
    with pytest.raises(PlayprobeError, match="in `llm_calls`"):
        playprobe.playtest(
            text_game('return {"narration": "A.", "llm_calls": [3] * (self.turn > 2)}')
        )
    assert json.loads(Path("playprobe-out/report.json").read_text())["metrics"]["steps"] == 2


@pytest.mark.parametrize(
    "reading",
    [
        'input("> ")',
        "sys.stdin.readline().strip()",
        '(print(end="> ", flush=True), select.select([0], [], []), input())[2]',
    ],
)
def test_a_program_is_heard_to_the_end_of_a_slow_turn(reading):
    game = program(
        f'import select, sys, time\nprint("Hello.")\nwhile True:\n    said = {reading}\n'
        '    print("\\x1b[1mYou said\\x1b[0m")\n'
        '    time.sleep(0.6 * (said == "slow"))\n    print(said)\n'
    )
    playprobe.playtest(game, turns=2, first_input=["slow", "quick"])
    assert [t["narration"] for t in turns()] == ["Hello.", "You said\nslow", "You said\nquick"]


def test_a_prompt_that_follows_long_work_ends_its_own_turn():
    game = program(
        'import time\nprint("Hello.")\nend = time.monotonic() + 1\n'
        "while time.monotonic() < end:\n    pass\n"
        'while True:\n    print("> ", end="", flush=True)\n    print("You said", input())\n'
    )
    playprobe.playtest(game, turns=2, first_input=["a", "b"], step_timeout=10)
    assert [t["narration"] for t in turns()] == ["Hello.", "You said a", "You said b"]


def test_a_program_that_polls_for_input_without_rest_is_no_hang():
    game = program(
        'import select\nprint("Hello.")\nwhile True:\n'
        '    if select.select([0], [], [], 0)[0]:\n        print("You said", input())\n'
    )
    result = playprobe.playtest(game, turns=2, first_input=["a", "b"], step_timeout=2)
    assert [t["narration"] for t in turns()] == ["Hello.", "You said a", "You said b"]
    assert result.status == 0


def test_a_program_may_print_a_structured_turn_and_its_crash_is_placed():
    game = program(
        'import json\nsaid = ""\nwhile True:\n    1 / (said != "zero")\n'
        '    print(json.dumps({"narration": "On.", "beats": [said]}))\n    said = input()\n'
    )
    result = playprobe.playtest(game, turns=2, first_input=["one", "zero"])
    assert result.beats == [{"beat": "one", "turn": 1}]
    [finding] = result.findings
    assert (finding.summary, finding.steps) == ("ZeroDivisionError in <module>, game.py:4", 1)
    assert playprobe.replay("playprobe-out/scenarios").status == 1


@pytest.mark.parametrize(
    ("act", "summary"),
    [
        ("t = threading.Thread(target=lambda: 1 / 0); t.start(); t.join()", "ZeroDivisionError"),
        ("subprocess.run([sys.executable, '-c', HOG])", "The game used more than 100 MB"),
    ],
    ids=["thread", "memory"],
)
def test_a_program_answers_for_its_threads_and_children(act, summary):
    game = program(
        "import subprocess, sys, threading\n"
        "HOG = 'import time; x = bytes(range(120)) * 2**20; time.sleep(99)'\n"
        f'while not print("A well."):\n    if input("> ") == "boom":\n        {act}\n'
    )
    result = playprobe.playtest(game, turns=3, first_input=["a", "boom", "b"], memory_limit=100)
    assert [error["turn"] for error in result.errors] == [2]
    assert result.status == 1 and result.findings[0].summary.startswith(summary)


def test_a_program_that_speaks_the_protocol_is_played_by_it():
    game = program(
        'import json, sys\nprint(json.dumps({"playprobe": 1, "actions": ["a"]}), flush=True)\n'
        'for line in sys.stdin:\n    print(json.dumps({"facts": {}, "text": "Hi."}), flush=True)\n'
    )
    playprobe.playtest(game, turns=5)
    assert [(t["input"], t["narration"]) for t in turns()[1:]] == [("a", "Hi.")] * 5


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_run_keeps_its_turns_and_leaves_no_process(text_game, ending):
    game = text_game('while self.turn == 3:\n    pass\nreturn "On."')
    with subprocess.Popen([sys.executable, "-m", "playprobe", "playtest", "--game", game]) as run:
        while not Path("playprobe-out/transcript.jsonl").exists() or len(turns()) < 3:
            time.sleep(0.05)
        started = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(ending)
    _, left = psutil.wait_procs(started, timeout=10)
    assert started and all(each.status() == psutil.STATUS_ZOMBIE for each in left)
    assert Path("playprobe-out/report.json").exists() == (ending == signal.SIGINT)


def test_it_finds_the_crash_in_colossal_cave_with_no_model():
    result = playprobe.playtest(CAVE, "pip:adventure==1.4", turns=2000)
    assert result.status == 1
    assert any(each.kind == "crash" and each.steps <= 3 for each in result.findings)


@pytest.mark.skipif(not ADVENTURE, reason="needs Debian's open-adventure")
def test_open_adventure_is_played_for_200_turns_and_repeats():
    runs = []
    for _ in range(2):
        result = playprobe.playtest(
            f"exec:{ADVENTURE}", turns=200, first_input=["no", "seed {seed}"]
        )
        assert (result.status, result.metrics["turns_completed"]) == (0, 200)
        runs.append(turns())
    assert runs[0] == runs[1]
    assert any("inside a building" in turn["narration"] for turn in runs[0])
