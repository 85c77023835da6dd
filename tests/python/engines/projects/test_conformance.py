"""What holds for a project of any engine, played with no adapter."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

import playprobe

from .stalls import failures, of_engines

GAIN = {"main.lua": "apples = apples + 1"}


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Afterwards no process is left, and nothing was saved in the user's home."""
    monkeypatch.chdir(tmp_path)
    for name in ("home", "tmp"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    yield
    assert working_under(tmp_path / "tmp") == []
    assert list((tmp_path / "home").rglob("*")) == []


def working_under(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append((process / "cmdline").read_text())
    return found


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def gain(stall):
    return GAIN.get(stall.script, "apples += 1")


def statuses(report, finding):
    scenario = report.path.parent / finding.scenario
    return [playprobe.replay(scenario, at).status for at in ("old", "new")]


@of_engines()
def test_chance_time_and_saves_repeat_and_the_folder_is_left_as_it_was(stall):
    before = contents(stall.copy("game"))
    diagnosis = playprobe.doctor("game", steps=60, max_episode_steps=15)
    results = {check.name: check for check in diagnosis.checks}
    assert [check for check in diagnosis.checks if check.result == "problem"] == []
    assert results["faults"].result == "ok"
    assert stall.script in results["tracing"].message
    [notice] = diagnosis.notices
    assert re.fullmatch(r"Masked: \S*shimmer \(a clock or decoration.*", notice)
    assert contents("game") == before


@of_engines()
def test_keys_and_clicks_reach_the_game_and_its_screen_is_read(stall):
    buy, _, sell = stall.actions
    turns = [(buy, {"text": "Gold: 7", "calls": ["buy"]}), ("wait", {"text": ""})]
    turns.append((sell, {"facts": {"purse.gold": 9}}))
    assert failures(stall.copy("game"), *turns) == []


@of_engines()
def test_edits_to_rules_are_named_but_not_a_rename_a_new_variable_or_a_decoration(stall):
    lines = Path(stall.copy("old"), stall.script).read_text().splitlines()
    declaration = lines[stall.line("old", "dice = 0") - 1]
    no_fruit = gain(stall).replace("1", "0")
    stall.copy(
        "new",
        ("price = 3", "price = 4"),
        (gain(stall), no_fruit),
        ("apples", "fruit"),
        (declaration, f"{declaration}\n{declaration.replace('dice = 0', 'streak = 5')}"),
        ("* 0.25", "* 0.5"),
    )
    report = playprobe.check(old="old", new="new", steps=60, max_episode_steps=10, html=False)
    places = {edit["id"]: (edit["file"], edit["line"]) for edit in report.edits}
    found = {places[edit]: finding for finding in report.findings for edit in finding.edits}
    price, fruit = (
        found.pop((stall.script, stall.line("new", text)))
        for text in ("price = 4", no_fruit.replace("apples", "fruit"))
    )
    assert found == {}
    assert "purse.gold 6, was 7" in price.summary
    assert "fruit 0, was 1" in fruit.summary
    assert (report.status, fruit.steps, statuses(report, fruit)) == (1, 1, [0, 1])


@of_engines()
def test_a_crash_has_its_function_file_and_line(stall):
    stall.copy("game", (gain(stall), stall.crash))
    [failure] = failures("game", (stall.actions[0], {}))
    assert f"buy, {stall.script}:{stall.line('game', stall.crash)}" in failure


@of_engines()
def test_a_hang_is_a_failure(stall):
    stall.copy("game", (gain(stall), stall.hang))
    Path("playprobe.toml").write_text("step_timeout = 3")
    [failure] = failures("game", (stall.actions[0], {}))
    assert f"(`{stall.actions[0]}`): Hangs" in failure


@of_engines()
def test_waiting_for_the_clock_is_no_hang(stall):
    stall.copy("game", (gain(stall), stall.busy_wait))
    assert failures("game", (stall.actions[0], {})) == []


@of_engines()
def test_init_writes_what_was_found_as_an_adapter_that_can_be_edited(stall):
    adapter, _ = playprobe.init(folder=stall.copy("game")).files
    text = adapter.read_text()
    assert all(f'"{action}"' in text for action in stall.actions[:2])
    adapter.write_text(
        text.replace(f'"{stall.actions[0]}"', '"purchase"', 1).replace(*stall.own_facts)
    )
    assert failures("game", ("purchase", {"facts": {"coins": 7}})) == []


@of_engines("godot4", "godot3", "love", "browser")
def test_a_missing_engine_is_named_with_how_to_get_it(stall, monkeypatch):
    stall.copy("game")
    with pytest.raises(playprobe.PlayprobeError, match="--engine nowhere is not a program"):
        playprobe.doctor("game", engine="nowhere")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(
        playprobe.PlayprobeError, match=f"{stall.program}.* on PATH. (Install|Download)"
    ):
        playprobe.doctor("game")
