"""These assert what is found, and no speed: a seeded step waits, or does far more work."""

import shutil
from pathlib import Path

import pytest

import playprobe

SCOUT = Path(__file__).with_name("updates") / "slowdown"
HARMLESS = {"self.ore += 1": "self.ore = self.ore + 1"}
SLOW = {"sell": "time.sleep(0.02)"}


def test_a_slower_action_comes_with_its_edit_its_function_and_a_scenario(project):
    shutil.copytree(SCOUT, ".", dirs_exist_ok=True)
    report = playprobe.check("game.py", "old", "new", steps=100)
    [finding] = report.findings
    assert (finding.kind, finding.line, finding.steps, report.status) == ("slowdown", 10, 1, 1)
    assert finding.summary.startswith("`scout` takes ")
    assert finding.cost["function"] == "Game.survey, game.py"
    assert project.statuses(report, finding) == (0, 1)


def test_it_is_found_behind_an_edit_that_makes_the_versions_part_at_once(project):
    report = project.check(new=HARMLESS | SLOW | {"START_GOLD = 0": "START_GOLD = 60"}, steps=1500)
    [slow] = (each for each in report.findings if each.kind == "slowdown")
    assert "sleep" in slow.text and len(slow.edits) == 1


def test_what_is_slow_in_both_or_only_once_is_no_finding(project):
    once = {"step": "os.environ.get('WARM') or time.sleep(0.05); os.environ['WARM'] = '1'"}
    assert project.check(new=once, both=SLOW, steps=1000).findings == []


@pytest.mark.parametrize("kept_in", ["self.log", "LOG"], ids=["episode", "process"])
def test_memory_that_now_grows_is_found(project, kept_in):
    both = {"START_GOLD = 0": "START_GOLD, LOG = 0, []", "reset": "self.log = []"}
    both["members"] = "def snapshot(self): pass\ndef restore(self, saved): pass"
    leak = {"step": f"{kept_in}.append(b'x' * (300_000 + self.wood))"}
    [finding] = project.check(new=HARMLESS | leak, both=both, steps=600).findings
    assert (finding.kind, finding.cost["unit"]) == ("slowdown", "megabytes")
    assert "append" in finding.text and finding.cost["function"] == "Game.step, game.py"


@pytest.mark.parametrize(
    ("note", "status"), [("Selling is slower for now.", 0), ("Selling is no slower.", 1)]
)
def test_a_note_can_own_up_to_it(project, note, status):
    Path("notes.md").write_text(f"- {note}\n")
    project.write(new=SLOW)
    report = playprobe.check("game.py", "old", "new", steps=1000, notes="notes.md", html=False)
    assert [each.declared for each in report.findings] == [not status]
