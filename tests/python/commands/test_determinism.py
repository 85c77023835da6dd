"""Games that do not play the same way twice, under `check` and `doctor`."""

import pytest

import playprobe

DEARER = {"SWORD_PRICE = 20": "SWORD_PRICE = 15"}
LEAKING = {
    "START_GOLD = 0": "START_GOLD = 0\nCHOPPED = []",
    "step": 'CHOPPED.extend([1] * (action == "chop"))',
    "facts": 'facts["chopped"] = min(len(CHOPPED), 3)',
}
AUTOSAVING = {
    "reset": 'self.pick = int(Path("save").exists() or (Path.home() / "save").exists())',
    "step": 'if self.pick:\n    Path("save").touch()\n    (Path.home() / "save").touch()',
}
FORGETFUL = {
    "members": "def snapshot(self): return self.wood\ndef restore(self, wood): self.wood = wood"
}


def summaries(report):
    return [finding.summary for finding in report.findings]


def results(diagnosis):
    return {check.name: check for check in diagnosis.checks}


def test_a_fact_that_varies_is_masked_in_the_open(project):
    report = project.check(both={"facts": 'facts["now"] = time.time_ns()'}, new=DEARER)
    assert summaries(report) == ["`sell`: gold 15, was 20"]
    [mask] = report.masked
    assert mask["fact"] == "now"
    assert "step 0" in mask["reason"]


def test_chance_that_shows_only_deep_in_the_game_raises_no_alarm(project):
    deep = {
        "reset": "self.luck = 0",
        "sell": "self.luck = os.urandom(1)[0] % 2",
        "facts": 'facts["luck"] = self.luck',
    }
    report = project.check(
        both=deep | {"PICK_WOOD = 2": "PICK_WOOD = 9", "ORE = 2": "ORE = 9"}, steps=40_000
    )
    assert (report.status, report.findings) == (0, [])


def test_masking_a_fact_late_loses_no_crash_found_before(project):
    luck = {"facts": 'facts["luck"] = random.random() * (self.gold > 40)'}
    report = project.check(both=luck, new={"step": 'assert action != "rest" or not self.pick'})
    assert [finding.kind for finding in report.findings] == ["crash"]
    assert [mask["fact"] for mask in report.masked] == ["luck"]


def test_an_update_that_leaves_most_facts_to_chance_is_refused_and_not_masked(project):
    unseeded = {"step": "self.wood, self.ore, self.swords = random.choices(range(2), k=3)"}
    with pytest.raises(playprobe.PlayprobeError, match="version new is not repeatable"):
        project.check(both={"self.gold >= 100": "False", "PRICE = 20": "PRICE = 0"}, new=unseeded)


def test_a_game_whose_course_is_chance_is_refused_with_step_and_facts(project):
    with pytest.raises(playprobe.PlayprobeError, match=r"not repeatable.*step \d+ .*gold"):
        project.check(both={"step": "self.gold += random.randrange(9)"})


def test_state_that_leaks_across_resets_is_met_by_new_processes(project):
    report = project.check(both=LEAKING, new=DEARER, steps=4000)
    assert (summaries(report), report.masked) == (["`sell`: gold 15, was 20"], [])
    assert any("leaks across resets" in notice for notice in report.notices)


def test_a_game_that_autosaves_touches_no_file_of_the_users(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.folder))
    report = project.check(both=AUTOSAVING, new=DEARER, steps=4000)
    assert [(f.summary, f.steps) for f in report.findings] == [("`sell`: gold 15, was 20", 8)]
    assert not list(project.folder.rglob("save"))


def test_snapshots_that_miss_state_are_not_used(project):
    report = project.check(both=FORGETFUL, new=DEARER)
    assert (summaries(report), report.unconfirmed) == (["`sell`: gold 15, was 20"], [])
    assert any("do not replay exactly" in notice for notice in report.notices)


def test_doctor_passes_a_sound_game_and_names_its_idle_action(project):
    project.write()
    diagnosis = playprobe.doctor("old/game.py", steps=3000)
    assert (diagnosis.status, diagnosis.idle_actions) == (0, ["rest"])
    assert results(diagnosis)["snapshots"].result == "ok"


@pytest.mark.parametrize(
    ("edits", "name", "words"),
    [
        ({"sell": "self.gold += random.random()"}, "repeatable", "(`sell`): gold is "),
        (LEAKING, "resets", "chopped is "),
        (FORGETFUL, "snapshots", "restored after step"),
    ],
)
def test_doctor_names_the_step_and_facts_that_differ(project, edits, name, words):
    project.write(both=edits)
    diagnosis = playprobe.doctor("old/game.py", steps=3000)
    assert (diagnosis.status, results(diagnosis)[name].result) == (1, "problem")
    assert words in results(diagnosis)[name].message


def test_a_game_whose_reset_outlasts_a_round_is_still_played(project):
    unsaved = "def snapshot(self): return None\ndef restore(self, snapshot): pass"
    project.write(both={"reset": "time.sleep(0.3)", "members": unsaved})
    assert playprobe.doctor("game.py", "new", budget=1).metrics["steps"] > 0


def test_a_fact_that_varies_only_since_the_update_is_a_change(project):
    xp = {"reset": "self.xp = 0", "facts": 'facts["xp"] = self.xp'}
    old, new = {"step": "self.xp += 5"}, {"step": "self.xp += random.randint(0, 3)"}
    report = project.check(old, new | {"import ctypes, os": "import os, ctypes"}, xp, steps=1000)
    [finding] = report.findings
    assert report.status == 1
    assert "xp varies from play to play, was always 5" in finding.summary
    assert "randint" in finding.text


def test_what_each_process_draws_anew_since_the_update_is_a_change(project):
    report = project.check(
        both={"facts": 'facts["salt"] = SALT'},
        old={"START_GOLD = 0": "START_GOLD = 0\nSALT = 0"},
        new={"START_GOLD = 0": "START_GOLD = 0\nSALT = 1 + random.random()"},
        steps=500,
    )
    assert summaries(report) == ["At the start: salt varies from play to play, was always 0"]


def test_a_line_that_varies_only_since_the_update_is_a_change(project):
    report = project.check(
        old={"step": 'return "Luck: 2"'},
        new={"step": 'return f"Luck: {random.random()}"'},
        steps=500,
    )
    [finding] = report.findings
    assert "varies from play to play" in finding.summary
    assert "was 'Luck: 2'" in finding.summary


@pytest.mark.parametrize(
    ("noise", "mask"),
    [
        ('f"took {time.time_ns()} ms"', "<text> took *"),
        ('f"[{time.time()}] {action}"', "<text> [*]"),
        ('f"Session x{os.urandom(8).hex()} began"', "<text> Session ... began"),
    ],
)
def test_a_line_that_varies_hides_no_other_text(project, noise, mask):
    report = project.check(
        both={
            "self.reward = 0\n        if": f"self.reward = 0\n        print({noise})\n        if"
        },
        new={'"Sold."': '"Sold!"'},
        steps=5000,
    )
    [finding] = report.findings
    assert "Sold!" in finding.summary
    assert [each["fact"] for each in report.masked] == [mask]
    assert mask in (report.path.parent / "summary.md").read_text()


def test_doctor_sees_a_leak_on_one_reset_in_fifty(project):
    rare = "self.gold = getattr(self, 'last', 0) * (seed % 50 == 49)\nself.last = seed"
    project.write(both={"reset": rare})
    resets = results(playprobe.doctor("old/game.py", steps=300))["resets"]
    assert resets.result == "problem"
    assert "seed 49, step 0" in resets.message


def test_a_choice_between_two_lines_hides_no_other_that_starts_so(project):
    flavour = 'print(random.choice(["You hear thunder.", "You feel cold."]))'
    report = project.check(
        both={"self.reward = 0\n        if": f"self.reward = 0\n        {flavour}\n        if"},
        old={'"Sold."': '"You get 5 coins."'},
        new={'"Sold."': '"You get 9 coins."'},
        steps=5000,
    )
    [finding] = report.findings
    assert "9 coins" in finding.summary
    masks = {each["fact"] for each in report.masked}
    assert masks == {"<text> You hear thunder.", "<text> You feel cold."}


def test_a_line_that_is_new_in_every_play_ends_with_one_mask(project):
    report = project.check(both={"reset": 'print(f"Save x{os.urandom(8).hex()} done")'}, steps=300)
    assert (report.status, [each["fact"] for each in report.masked]) == (
        0,
        ["<text> Save ... done"],
    )


def test_a_fact_that_varied_only_before_the_update_does_not_pass(project):
    xp = {"reset": "self.xp = 0", "facts": 'facts["xp"] = self.xp'}
    old, new = {"step": "self.xp += random.randint(1, 3)"}, {"step": "self.xp += 50"}
    report = project.check(old, new, xp, steps=1000)
    assert report.status == 2
    assert "`xp`, which varies from play to play in the old version alone" in report.notices[0]
    assert project.check(old, new, xp, steps=1000, mask=["xp"]).status == 0
