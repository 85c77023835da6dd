"""What a playtest with no model finds in a text game."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import playprobe
from playprobe.playtesting.leaks import leaks_in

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


def test_a_run_that_got_nowhere_says_so(text_game):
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
    "text", ["Hi, {name}.", "Hi, {{ user.name }}.", "It costs %d.", "She is aged None.", "HP: NaN"]
)
def test_program_text_is_a_leak_unless_the_player_typed_it(text):
    assert leaks_in(text, "") and not leaks_in(text, text)


@pytest.mark.parametrize(
    "text",
    [
        "None of them came.",
        "Exits: None",
        "Type 'take {item}'.",
        "A 5% share.",
        "It is null and void.",
    ],
)
def test_prose_is_no_leak(text):
    assert not leaks_in(text, "")
