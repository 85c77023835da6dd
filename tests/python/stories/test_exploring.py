"""What a playtest with no model finds in a text game."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import playprobe
from playprobe.playtesting.leaks import leaked_words, leaks_in

GAME = f"exec:{sys.executable} lighthouse.py"


@pytest.fixture
def lighthouse():
    return Path(shutil.copy(Path(__file__).with_name("games") / "lighthouse.py", "."))


def test_each_fault_is_found_with_a_short_scenario_that_fails_until_it_is_mended(lighthouse):
    result = playprobe.playtest(GAME, turns=3000)
    assert {each.kind: each.steps for each in result.findings} == {
        "crash": 6,
        "softlock": 2,
        "leak": 1,
    }
    [gull] = [each for each in result.symptoms if each.evidence.startswith("gull")]
    assert not any("plaque," in each.evidence for each in result.symptoms)
    assert (result.metrics["places_reached"], result.metrics["endings_reached"]) == (5, 1)
    assert 0.5 < result.metrics["refused"] < 1
    traps = [each["name"] for each in result.map["places"] if each["dead_end"]]
    assert traps == ["The ladder snaps under you."]
    assert "✕ The ladder" in result.path.with_suffix(".html").read_text()
    files = [result.path.parent / each.scenario for each in (*result.findings, gull)]
    assert [playprobe.replay(file).status for file in files] == [1] * 4
    lighthouse.write_text(lighthouse.read_text().replace('"mended" in sys.argv', "True"))
    assert [playprobe.replay(file).status for file in files] == [0] * 4


def test_a_sound_game_has_no_finding(lighthouse):
    result = playprobe.playtest(f"{GAME} mended", turns=3000)
    assert (result.status, result.findings, result.got_nowhere) == (0, [], None)


def test_a_run_that_got_nowhere_says_so():
    Path("deaf.py").write_text('print("A cell.")\nwhile True:\n    input("> ")\n    print("Eh?")\n')
    result = playprobe.playtest(f"exec:{sys.executable} deaf.py", turns=50)
    assert result.status == 2 and result.got_nowhere and result.metrics["refused"] == 1
    summary = Path("playprobe-out/summary.md").read_text()
    assert "got nowhere" in summary and "Nothing to fix" not in summary


def test_a_model_proposes_inputs_to_the_search_and_is_replayed(lighthouse, teller):
    def played():
        lines = Path("playprobe-out/transcript.jsonl").read_text().splitlines()
        return [(turn["input"], turn["source"]) for turn in map(json.loads, lines)]

    teller.replies["player"] = "whistle"
    live = playprobe.playtest(GAME, turns=150, llm=teller.url), played()
    assert 0 < live[1].count(("whistle", "llm")) < 40  # Not again where it was refused.
    assert live[0].metrics["places_reached"] > 1
    playprobe.playtest(GAME, turns=150, llm="replay")
    assert played() == live[1]


@pytest.mark.parametrize(
    "text",
    [
        "Hi, {name}.",
        "Hi, {{ user.name }}.",
        "It costs %d.",
        "She is aged None.",
        "HP: $NaN",
        "Hi, undefined.",
        "You have {} coins.",
    ],
)
def test_program_text_is_a_leak_unless_the_player_typed_it(text):
    [leak] = leaks_in(text, "")
    assert all(each in text for each in leaked_words(leak)) and not leaks_in(text, text)


@pytest.mark.parametrize(
    "text",
    [
        "None of them came.",
        "Exits: None",
        "Type 'take {item}'.",
        "A 5% share.",
        "It is null and void.",
        "The result is undefined.",
        "Press {A} to jump",
        "Usage: equip {item}",
        "  {} {}",
    ],
)
def test_prose_is_no_leak(text):
    assert not leaks_in(text, "")


def two_rooms(second, refusal='"No."'):
    Path("two.py").write_text(
        f"""hall = "A bare hall. " + "It has grey walls, and they go on. " * 6
here = hall
print(here)
while True:
    said = input("> ")
    if (said, here) == ("north", hall):
        here = {second!r}
    print(here if said in ("look", "north") else {refusal})
"""
    )
    return playprobe.playtest(f"exec:{sys.executable} two.py", turns=150, budget=5)


def test_a_last_screen_is_an_ending_and_no_dead_end():
    result = two_rooms("You have won. Would you like to RESTART or QUIT?")
    assert (result.findings, result.metrics["endings_reached"]) == ([], 1)


def test_a_long_refusal_that_quotes_the_input_is_no_prose():
    result = two_rooms("A pit.", 'f"I do not understand {said}. {here}"')
    assert [each.summary for each in result.findings] == ["Dead end: A pit."]


def test_pages_with_one_choice_are_read_to_the_end(text_game):
    step = 'return {"narration": f"Page {self.turn}.", "done": self.turn == 100}'
    members = 'def facts(self):\n    return {}\ndef legal_actions(self):\n    return ["look"]'
    result = playprobe.playtest(text_game(step, members=members), turns=150)
    assert (result.stopped, result.metrics["steps"]) == ("ending", 100)


def test_a_clock_hides_no_loop(text_game):
    step = (
        'return {"narration": "A pit." if "jump" in self.said else "Home.", "done": said == "stay"}'
    )
    members = """actions = ["jump", "stay", "sit"]
def legal_actions(self):
    return ["sit"] if "jump" in self.said else ["jump", "stay"]"""
    result = playprobe.playtest(text_game(step, members=members), turns=300)
    assert [(each.kind, each.steps) for each in result.findings] == [("softlock", 1)]


def test_many_leaks_hide_no_crash(text_game):
    step = 'assert self.turn < 25\nreturn f"Hi, {{name{self.turn}}}."'
    game, inputs = text_game(step), ["look"] * 25
    result = playprobe.playtest(game, turns=25, first_input=inputs, fail_on="crash", budget=1)
    assert (result.status, len(result.findings)) == (1, 25)
