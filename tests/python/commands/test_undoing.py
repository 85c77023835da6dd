"""`replay --undo`: a scenario on the new version without some of its edits."""

import json
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.engines.opening import open_subjects
from playprobe.versions.hybrids import Update

# Only the new version starts with gold, and only the old one gets one wood for a chop.
SCENARIO = """\
game: new/game.py
turns:
  - input: chop
    expect: {facts: {gold: 5, wood: 1}}
"""
FILE = Path("out/scenarios/chop.yaml")


@pytest.fixture
def ids(project):
    """Of the update's two edits."""
    project.write(new={"CHOP = 1": "CHOP = 2", "START_GOLD = 0": "START_GOLD = 5"})
    FILE.parent.mkdir(parents=True)
    FILE.write_text(SCENARIO)
    with open_subjects("game.py", ["old", "new"]) as subjects:
        wood, gold = sorted(Update(*subjects).edits, key=lambda edit: edit.line)
    return {"wood": wood.id, "gold": gold.id}


def write_report(findings=()):
    versions = {role: {"name": role} for role in ("old", "new")}
    Path("out/report.json").write_text(json.dumps({"versions": versions, "findings": findings}))


def test_a_scenario_that_neither_version_passes_does_with_one_edit_undone(project, ids):
    assert [playprobe.replay(FILE, at).status for at in ("old", "new")] == [1, 1]
    assert playprobe.replay(FILE, "new", old="old", undo=[ids["wood"]]).status == 0
    replay = ("replay", FILE, "--at", "new", "--old", "old", "--undo")
    assert project.run(*replay, ids["wood"]).returncode == 0
    both = project.run(*replay, ",".join(ids.values()))
    assert both.returncode == 1 and "gold is 0, expected 5" in both.stdout


def test_the_versions_come_from_the_settings_of_check(ids):
    Path("playprobe.toml").write_text('[check]\nold = "old"\nnew = "new"\n')
    assert playprobe.replay(FILE, undo=ids["wood"]).status == 0


def test_the_versions_come_from_the_report_in_any_working_folder(
    ids, tmp_path_factory, monkeypatch
):
    write_report()
    file = FILE.resolve()
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert playprobe.replay(file, undo=ids["wood"]).status == 0


def test_what_cannot_be_undone_is_an_error_that_says_what_to_give(ids):
    with pytest.raises(PlayprobeError, match="give --old"):
        playprobe.replay(FILE, "new", undo=ids["wood"])
    with pytest.raises(PlayprobeError, match="--old is for --undo"):
        playprobe.replay(FILE, old="old")
    with pytest.raises(PlayprobeError, match="needs the id of an edit"):
        playprobe.replay(FILE, undo="")
    write_report([{"id": "f00001", "edits": [ids["wood"]]}])
    with pytest.raises(PlayprobeError, match=f"abcdef is no edit .* Its edits: .*{ids['gold']}"):
        playprobe.replay(FILE, undo="abcdef")
    with pytest.raises(PlayprobeError, match=f"It is a finding: .* --undo {ids['wood']}"):
        playprobe.replay(FILE, undo="f00001")
