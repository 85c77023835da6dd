"""`check` with patch notes: verdicts, what counts as declared, and aimed tests."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import playprobe
from playprobe.jobs.preparing.briefing import builtin_notes

DEARER = {"SWORD_ORE = 2": "SWORD_ORE = 3"}
NO_PICK = {" and self.pick and": " and"}
SHIELD = {
    '"rest"]': '"rest", "make shield"]',
    "reset": "self.shield = 0",
    "step": 'if action == "make shield" and self.wood >= 4:\n'
    "    self.wood -= 4\n    self.shield += 1",
    "facts": 'facts["shield"] = self.shield',
}
SELL_CRASH = {"sell": "assert self.ore == 0"}


def check(project, notes, **edits):
    Path("notes.md").write_text("".join(f"- {note}\n" for note in notes))
    report = project.check(notes="notes.md", **edits)
    for note in report.notes:
        for file in (*note["scenarios"], *note["tests"]):
            fails = note["verdict"] == "contradicted" and file in note["scenarios"]
            assert playprobe.replay(report.path.parent / file, "new").status == fails, file
    return report


def verdicts(report):
    return [note["verdict"] for note in report.notes]


def undeclared(report):
    return [finding.summary for finding in report.findings if not finding.declared]


@pytest.mark.parametrize(
    ("note", "edits"),
    [
        ("A sword now takes 3 ore instead of 2.", {"new": DEARER}),
        ("Swords now cost 3 ore.", {"new": DEARER}),
        ("Selling now gives 25 gold (was 20).", {"new": {"PRICE = 20": "PRICE = 25"}}),
        ("Added the shield, made from 4 wood.", {"new": SHIELD}),
        ("Removed the shield.", {"old": SHIELD}),
        ("Mining no longer needs a pick.", {"new": NO_PICK}),
        ("Fixed a crash when selling a sword.", {"old": SELL_CRASH}),
    ],
)
def test_a_true_note_is_confirmed_and_declares_its_change(project, note, edits):
    report = check(project, [note], **edits)
    assert (verdicts(report), undeclared(report), report.status) == (["confirmed"], [], 0)
    assert report.notes[0]["scenarios"] and report.notes[0]["declares"]


@pytest.mark.parametrize(
    ("note", "edits"),
    [
        ("A sword now takes 4 ore instead of 2.", {"new": DEARER}),
        ("A sword now takes 3 ore instead of 2.", {}),
        ("Added the shield, made from 3 wood.", {"new": SHIELD}),
        ("Removed the shield.", {"both": SHIELD}),
        ("Mining no longer needs a pick.", {}),
        ("Fixed a crash when selling a sword.", {"both": SELL_CRASH}),
    ],
)
def test_a_false_note_is_contradicted(project, note, edits):
    report = check(project, [note], **edits)
    assert (verdicts(report), report.status) == (["contradicted"], 1)


@pytest.mark.parametrize(
    "note",
    [
        "Added the pick.",
        "Added the dragon.",
        "A magic sword now takes 3 ore.",
        "Swords are better.",
    ],
)
def test_a_note_that_play_does_not_bear_out_is_not_confirmed(project, note):
    assert verdicts(check(project, [note], new=DEARER)) != ["confirmed"]


@pytest.mark.parametrize(
    ("note", "edits"),
    [
        ("A drill can now mine ore.", NO_PICK),
        ("You can now sell ore.", NO_PICK),
        (
            "Swords can no longer be made.",
            {"SWORD_ORE and self.wood:": "SWORD_ORE and self.wood > 1:"},
        ),
        ("Swords cost 3 more ore.", DEARER),
        ("Next update: swords will need 3 ore instead of 2.", DEARER),
        ("Added gold.", {'"rest"]': '"rest", "pan gold"]', "step": 'self.gold += "pan" in action'}),
        ("The most wood is now 2, was 1.", {"WOOD_PER_CHOP = 1": "WOOD_PER_CHOP = 2"}),
    ],
)
def test_a_change_that_only_resembles_a_note_does_not_confirm_it(project, note, edits):
    assert verdicts(check(project, [note], new=edits)) != ["confirmed"]


def test_a_new_ingredient_declares_the_refusals_for_want_of_it(project):
    edits = {
        "SWORD_ORE and self.wood:": "SWORD_ORE and self.wood and self.gold:",
        "self.swords += 1": "self.swords += 1; self.gold -= 1",
    }
    report = check(project, ["Swords now also require 1 gold."], new=edits)
    assert report.findings and not undeclared(report)


def test_what_is_spent_at_a_thing_is_not_its_cost(project):
    bench = {
        '"rest"]': '"rest", "build bench", "carve"]',
        "START_GOLD = 0": "START_GOLD = 0\nBENCH_WOOD = 2",
        "reset": 'self.at, self.bowls = "grass", 0',
        "step": 'if action == "build bench" and self.wood >= BENCH_WOOD:\n'
        "    if self.random.random() < 0.5:\n"
        '        self.wood, self.at = self.wood - BENCH_WOOD, "bench"\n'
        'elif action == "carve" and self.wood and self.at == "bench":\n'
        "    self.wood, self.bowls = self.wood - 1, self.bowls + 1\n"
        'elif action == "rest":\n'
        '    self.at = "grass"',
        "facts": 'facts |= {"at": self.at, "bowls": self.bowls}',
    }
    note = "A bench now takes 3 wood instead of 2."
    report = check(project, [note], both=bench, new={"BENCH_WOOD = 2": "BENCH_WOOD = 3"})
    assert verdicts(report) == ["confirmed"], report.notes[0]["reason"]


def test_putting_a_thing_down_is_not_how_it_is_gained(project):
    pile = {
        '"rest"]': '"rest", "drop wood"]',
        "reset": "self.pile = 0",
        "step": 'if action == "drop wood" and self.wood:\n'
        "    self.wood, self.pile = self.wood - 1, self.pile + 1",
        "facts": 'facts["near"] = {"wood": self.pile}',
    }
    note = "Mining wood now gives 2 wood."
    report = check(project, [note], both=pile, new={"PER_CHOP = 1": "PER_CHOP = 2"})
    assert verdicts(report) == ["confirmed"], report.notes[0]["reason"]


def test_a_quicker_deed_may_not_also_give_more(project):
    report = check(project, ["Chopping is now faster."], new={"PER_CHOP = 1": "PER_CHOP = 2"})
    assert undeclared(report) == [
        "`chop`: wood is 10, but never went above 9 before",
        "`chop`: wood 2, was 1",
    ]


@pytest.mark.parametrize(
    "note",
    [
        "Added the shield.",
        "Added the shield. Minor fixes and balance changes.",
        "Added the shield. The sword has a new icon.",
        "Added the shield. Ore now glitters in the dark.",
        "Added the shield. A pick now takes 2 wood.",
    ],
)
def test_a_note_about_something_else_excuses_no_change(project, note):
    report = check(project, [note], new=SHIELD | DEARER)
    [summary] = undeclared(report)
    assert summary.startswith("`make sword`: ore") and report.status == 1


def test_a_note_on_a_cost_does_not_excuse_a_changed_gain(project):
    edits = DEARER | {"self.swords += 1": "self.swords += 2"}
    report = check(project, ["A sword now takes 3 ore instead of 2."], new=edits)
    assert verdicts(report) == ["confirmed"]
    assert any("swords" in summary for summary in undeclared(report))


def test_what_play_cannot_show_or_reach_says_so_and_fails_nothing(project):
    locked = SHIELD | {"step": 'self.shield += action == "make shield" and self.wood > 99'}
    report = check(project, ["Quieter menu music.", "Added the shield."], new=locked)
    assert (verdicts(report), report.status) == (["not_testable", "not_reached"], 0)


def test_fail_on_can_leave_out_a_contradicted_note(project):
    assert check(project, ["A sword now takes 3 ore."], fail_on="crash").status == 0


def test_a_note_has_its_impact_and_tests_in_the_papers_form(project):
    tasks = {
        "members": 'def tasks(self):\n    return ["rich"]',
        "facts": 'facts["rich"] = self.gold > 0',
    }
    report = check(project, ["A sword now takes 3 ore."], new=DEARER, both=tasks)
    [note] = report.notes
    assert note["affected_tasks"] == ["rich"]
    assert "swords -becomes-> gold" in [each["path"] for each in note["impact"]]
    tests = json.loads(report.path.with_name("tests.json").read_text())["tests"]
    [steps] = {tuple(t["Action_Steps"]) for t in tests if t["Action_Steps"][-1] == "make sword"}
    assert len(steps) == 8 and all(test["Test_Objective"] for test in tests)
    assert not project.check().path.with_name("tests.json").exists()
    assert not list(Path("playprobe-out/tests").iterdir())


def test_changed_lines_are_counted_and_the_missed_ones_listed(project):
    report = project.check(new={"sell": "if self.gold > 1000:\n    self.gold = 0"})
    assert (report.metrics["changed_lines_reached"], report.metrics["changed_lines"]) == (1, 2)
    [line] = report.coverage["changed_lines_missed"]["game.py"]
    assert Path("new/game.py").read_text().splitlines()[line - 1].strip() == "self.gold = 0"


def test_without_a_file_the_commits_are_the_notes(project, monkeypatch):
    project.write(new=DEARER)
    dearer = Path("new/game.py").read_text()
    monkeypatch.chdir("old")
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        subprocess.run([*git, *command], check=True)
    Path("game.py").write_text(dearer)
    subprocess.run([*git, "commit", "-am", "balance: swords now take 3 ore"], check=True)
    report = playprobe.check("game.py", "git:HEAD~1", ".", steps=20_000)
    assert (verdicts(report), report.status) == (["confirmed"], 0)


def test_a_state_that_only_the_new_version_cannot_go_on_from_is_a_softlock(project):
    both = {
        "members": 'def tasks(self):\n    return ["rich"]',
        "reset": "self.made = 0",
        "facts": 'facts["rich"] = self.gold > 0',
        "step": 'self.made |= self.pick\nif action == "rest":\n    self.pick = 0',
    }
    report = project.check(both=both, new={"and not self.pick:": "and not self.made:"})
    [lock] = [finding for finding in report.findings if finding.kind == "softlock"]
    assert "`rich` cannot be finished" in lock.summary and "searched for" in lock.detail


def test_a_dearer_way_is_no_softlock(project):
    both = {
        "members": 'def tasks(self):\n    return ["rich"]',
        "facts": 'facts["rich"] = self.gold > 0',
    }
    report = project.check(both=both, new={"SWORD_ORE = 2": "SWORD_ORE = 8"})
    assert {finding.kind for finding in report.findings} == {"change"}


def test_two_bugs_that_break_one_invariant_are_two_findings(project):
    report = playprobe.check("kitchen", 2, 3, steps=100_000, jobs=2)
    plates = [f for f in (*report.findings, *report.known_faults) if "no plate" in f.summary]
    assert [finding in report.findings for finding in plates] == [True, False]


@pytest.mark.parametrize("new", [2, 3, 4])
def test_kitchens_bug_free_updates_have_nothing_to_fix(project, new):
    versions = (f"{new - 1}-clean", f"{new}-clean")
    report = playprobe.check("kitchen", *versions, notes=builtin_notes("kitchen"), steps=60_000)
    assert (undeclared(report), report.status) == ([], 0)


def test_the_printed_report_has_failures_before_all_else(project):
    project.write(new=DEARER | {"PRICE = 20": "PRICE = 25"})
    Path("notes.md").write_text("- Sword cost: 2 → 3 ore\n- A pick now takes 5 wood.\n")
    arguments = ("check", "game.py", "--old", "old", "--new", "new", "--notes", "notes.md")
    done = project.run(*arguments, "--steps", 20_000)
    labels = re.findall(r"^  (\S+)", done.stdout, re.MULTILINE)
    assert (labels, done.returncode) == (["CONTRADICTED", "UNDECLARED", "confirmed", "declared"], 1)


def test_the_protocol_scores_a_method_alike_with_names_scrambled(project):
    options = {"agents": "ours", "seeds": 1, "steps": 30_000}
    for scramble in (False, True):
        [score] = playprobe.run_protocol("kitchen", scramble=scramble, **options).scores
        measures = score.measures
        assert measures["elements"] == 10 and measures["false_alarms"] == 0
        assert 6 <= measures["reported"] <= measures["triggered"] <= 14
        assert len(score.missed) == 14 - measures["reported"]
        assert 2 <= measures["steps_to_trigger"] < 30_000


def test_a_note_on_timing_does_not_declare_a_deed_that_is_paid_in_one_version_alone(project):
    Path("notes.md").write_text("- Chopping lettuce now takes 2 cuts instead of 3.\n")
    report = playprobe.check("kitchen", "1", "2", notes="notes.md", steps=60_000, jobs=1)
    undeclared = [each.summary for each in report.findings if not each.declared]
    for action in ("chop lettuce", "chop onion"):
        assert any(f"`{action}`" in each and "reward" in each for each in undeclared), undeclared
