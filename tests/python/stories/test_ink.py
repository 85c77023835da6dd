"""ink stories. `bridge.ink.json` is what inklecate makes of `bridge.ink`."""

import shutil
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError

GAMES = Path(__file__).with_name("games")
# Stands in for the compiler. It knows the story, and carries the toll over from the source.
COMPILER = f"""#!/bin/sh
grep -q nowhere "$3" && echo "ERROR: line 9: Divert target not found" && exit 1
toll=$(sed -n 's/.*coins = coins - //p' "$3")
sed "s/,2,\\"-\\"/,$toll,\\"-\\"/" '{GAMES}/bridge.ink.json' >"$2"
"""


@pytest.fixture
def draft():
    Path("compiler").write_text(COMPILER)
    Path("compiler").chmod(0o755)

    def write(folder, old="", new=""):
        Path(folder).mkdir()
        Path(folder, "bridge.ink").write_text((GAMES / "bridge.ink").read_text().replace(old, new))
        return folder

    return write


def test_a_playtest_tells_dead_ends_loops_and_what_was_never_reached():
    result = playprobe.playtest(shutil.copy(GAMES / "bridge.ink.json", "."), turns=600)
    reached = [result.metrics[n] for n in ("knots_reached", "knots", "endings_reached", "endings")]
    assert reached == [5, 6, 2, 3]
    assert sorted((each.summary.partition(":")[0], each.steps) for each in result.findings) == [
        ("Dead end", 2),
        ("Loop with no way out", 1),
    ]
    assert [(each["kind"], each["name"]) for each in result.unreached] == [
        ("ending", "castle -> END"),
        ("passage", "castle"),
    ]
    assert any("in depths" in each.summary for each in result.findings)
    assert [each["name"] for each in result.map["places"] if each["dead_end"]] in (
        ["depths", "ditch"],
        ["ditch", "depths"],
    )
    for finding in result.findings:
        assert playprobe.replay(result.path.parent / finding.scenario).status == 1
    assert playprobe.replay(result.path.parent / result.unreached[1]["scenario"]).status == 0


def test_check_names_the_line_by_which_two_drafts_differ(draft):
    drafts = draft("old"), draft("new", "coins - 2", "coins - 1")
    report = playprobe.check("bridge.ink", *drafts, engine="./compiler", steps=500)
    [finding], [edit] = report.findings, report.edits
    assert "coins 2, was 1" in finding.summary and finding.steps == 1
    assert list(finding.edits) == [edit["id"]]
    assert "coins - 1" in edit["pieces"][0]["new"] or edit["pieces"][0]["new"] == "1"


def test_a_story_that_cannot_be_compiled_or_read_says_why(draft):
    with pytest.raises(PlayprobeError, match=r"does not compile:\s+ERROR: line 9"):
        playprobe.playtest(draft("bad", "-> ditch", "-> nowhere"), engine="./compiler")
    with pytest.raises(PlayprobeError, match="export the story from Inky"):
        playprobe.playtest("bad/bridge.ink", engine="no-such-compiler")
    Path("cut.ink.json").write_bytes((GAMES / "bridge.ink.json").read_bytes()[:200])
    with pytest.raises(PlayprobeError, match="no compiled ink story"):
        playprobe.playtest("cut.ink.json")


def test_reach_knows_the_knots_and_lines_that_play_cannot_get_to(draft):
    def status(target):
        return playprobe.reach(
            "bridge.ink", target, at="now", engine="./compiler", steps=300
        ).status

    lines = Path(draft("now"), "bridge.ink").read_text().splitlines()
    climbing = 1 + next(at for at, line in enumerate(lines) if "You see the sea" in line)
    assert [status(each) for each in ("castle", "river", f"bridge.ink:{climbing}")] == [1, 0, 0]
