"""`check` names the edit behind each difference, and gives every other edit its status."""

import shutil
from pathlib import Path

import pytest

import playprobe

UPDATES = Path(__file__).with_name("updates")
PRICE = {"PRICE = 20": "PRICE = 25"}
DIG = """\
if action == "rest" and self.random.random() < {}:
    self.gems += 1"""
GEMS = {"reset": "self.gems = 0", "facts": 'facts["gems"] = self.gems'}


@pytest.fixture
def check(project):
    def run(name, **options):
        shutil.copytree(UPDATES / name, project.folder, dirs_exist_ok=True)
        return playprobe.check("game.py", "old", "new", **{"steps": 8000, "html": False} | options)

    return run


def statuses(report):
    return {edit["line"]: edit["status"] for edit in report.edits}


def test_an_extra_draw_only_moves_chance(check):
    report = check("extra-draw")
    assert (statuses(report), report.findings, report.status) == ({24: "moves_chance"}, [], 0)


def test_a_harmless_edit_does_not_hide_the_real_one_beside_it(check, project):
    report = check("harmless-hides-real")
    assert statuses(report) == {3: "moves_chance", 4: "changes_play"}
    [finding] = report.findings
    assert finding.summary.startswith("`row`: cell")
    assert project.statuses(report, finding) == (0, 1)


def test_an_edit_that_shows_for_each_player_is_one_finding(check):
    [finding] = check("seats").findings
    assert (finding.file, finding.line) == ("game.py", 23)


def test_code_that_a_constructor_or_facts_runs_counts(check):
    report = check("lines-never-reached")
    assert statuses(report) == {2: "changes_play", 18: "changes_play"}
    assert report.coverage["changed_lines_missed"] == {}


def test_an_array_of_another_size_is_told_as_such(check):
    [finding] = check("view-size").findings
    assert finding.summary == "At the start: `view` is 5\u00d75, was 7\u00d77"


def test_a_hang_of_the_old_version_does_not_hide_a_new_one(check):
    report = check("second-hang-hidden", notes="notes.md", step_timeout=0.3)
    [hang] = [finding for finding in report.findings if not finding.declared]
    assert (hang.kind, hang.line, report.status) == ("hang", 20, 1)
    assert hang.summary.startswith("Hangs in fight")


@pytest.mark.parametrize("number", range(1, 6))
def test_a_note_that_tells_of_no_change_to_play_declares_none(check, number):
    report = check("unrelated-note-declares", notes=f"notes{number}.md")
    assert [finding.declared for finding in report.findings] == [False]
    assert (report.notes[0]["verdict"] == "contradicted") == (number in (1, 4))


@pytest.mark.parametrize("seed", range(3))
def test_a_true_note_declares_its_edit_on_every_seed(check, seed):
    report = check("true-note-fails", notes="notes.md", seed=seed)
    assert ([finding.declared for finding in report.findings], report.status) == ([True], 0)


def test_changed_odds_are_reported_with_both_rates(project):
    [finding] = project.check({"step": DIG.format(0.1)}, {"step": DIG.format(0.15)}, GEMS).findings
    assert finding.rates["old"] == pytest.approx(0.1, abs=0.015)
    assert finding.rates["new"] == pytest.approx(0.15, abs=0.015)
    assert "% of tries, was " in finding.summary


def test_an_extra_draw_does_not_excuse_changed_odds(project):
    new = {"step": DIG.format(0.15)}
    new["self.gold = START_GOLD"] = "self.gold = START_GOLD\n        self.random.random()"
    report = project.check({"step": DIG.format(0.1)}, new, GEMS)
    assert list(statuses(report).values()) == ["moves_chance", "changes_play"]


def test_two_edits_that_matter_only_together_are_named_together(project):
    both = {
        "START_GOLD = 0": "START_GOLD = 0\nFAIR = False\nGUILD = False",
        "sell": "self.gold += FAIR and GUILD",
    }
    new = {"FAIR = False": "FAIR = True", "GUILD = False": "GUILD = True"}
    report = project.check(both=both, new=new)
    [finding] = report.findings
    assert finding.edits == [edit["id"] for edit in report.edits]


def test_two_edits_that_each_do_the_same_are_named_together(project):
    both = {
        "START_GOLD = 0": "START_GOLD = 0\nFAIR = False\nGUILD = False",
        "sell": "self.gold += FAIR or GUILD",
    }
    new = {"FAIR = False": "FAIR = True", "GUILD = False": "GUILD = True"}
    [finding] = project.check(both=both, new=new).findings
    assert len(finding.edits) == 2


def test_two_edits_that_cancel_are_not_blamed_for_a_third(project):
    new = {"CHOP = 1": "CHOP = 2", "+= WOOD_PER_CHOP": "+= WOOD_PER_CHOP // 2"} | PRICE
    report = project.check(new=new)
    assert [finding.summary for finding in report.findings] == ["`sell`: gold 25, was 20"]
    assert len(report.findings[0].edits) == 1


def test_a_crash_that_only_the_reference_has_blames_no_bystander(project):
    both = {
        "START_GOLD = 0": "START_GOLD = 0\nROOM = 5",
        "step": "assert WOOD_PER_CHOP == 1 or self.wood < ROOM",
    }
    rewrite = {"self.swords -= 1": "self.swords = self.swords - 1"}
    new = {"CHOP = 1": "CHOP = 2", "ROOM = 5": "ROOM = 10**9"} | rewrite
    report = project.check(both=both, new=new)
    assert {len(finding.edits) for finding in report.findings} == {1}
    assert list(statuses(report).values()).count("changes_play") == 2


def test_a_fault_is_new_though_the_old_version_fails_on_the_same_line(project):
    both = {
        "START_GOLD = 0": 'START_GOLD = 0\nSOUNDS = {"chop": 1, "mine": 2}',
        "step": 'if action in ("chop", "mine", "rest"):\n    SOUNDS[action]',
    }
    report = project.check(both=both, new={', "mine": 2': ""})
    [crash] = report.findings
    assert (crash.kind, crash.line) == ("crash", 9)


def test_the_ledger_tells_what_ran_from_what_was_only_loaded(project):
    both = {
        "START_GOLD = 0": "START_GOLD = 0\nDRAGON = 7",
        "sell": "if self.gold > 999:\n    self.gold = DRAGON",
    }
    new = {"DRAGON = 7": "DRAGON = 8", "self.swords -= 1": "self.swords = self.swords - 1"}
    report = project.check(both=both, new=new)
    assert (list(statuses(report).values()), report.status) == (["not_reached", "no_effect"], 0)
    assert project.check(both=both, new=new, fail_on="not_reached").status == 1


def test_an_id_survives_other_edits_and_covers_no_later_change(project):
    [alone] = project.check(new=PRICE).findings
    moved = PRICE | {"import ctypes": "\n\nimport ctypes", "Sold.": "Gone."}
    assert alone.id in [finding.id for finding in project.check(new=moved, seed=3).findings]
    [later] = project.check(new={"PRICE = 20": "PRICE = 26"}).findings
    assert later.id != alone.id


def test_another_effect_of_a_declared_edit_is_undeclared(project):
    Path("notes.md").write_text("- Selling a sword now gives 25 gold instead of 20.\n")
    both = {"step": 'if action == "rest" and not self.pick:\n    self.reward = SWORD_PRICE'}
    [finding] = project.check(both=both, new=PRICE, notes="notes.md").findings
    declared = {effect["summary"].split(":")[0]: effect["declared"] for effect in finding.effects}
    assert (declared, finding.declared) == ({"`rest`": False, "`sell`": True}, False)
