"""`check` and `explore` on games that crash, hang or break their own laws."""

import pytest

import playprobe

KEY_ERROR = {"sell": "{}[self.gold]"}


def test_a_new_crash_is_shrunk_and_names_its_place(project):
    report = project.check(new=KEY_ERROR)
    [crash] = report.findings
    assert (crash.kind, crash.steps, report.status) == ("crash", 8, 1)
    assert crash.summary == "KeyError in Game.sell, game.py:40"
    assert "{}[self.gold]" in crash.detail


def test_a_fault_of_both_versions_is_listed_apart_even_if_its_code_moved(project):
    report = project.check(
        both=KEY_ERROR, new={"self.sell()": "self.trade()", "def sell": "def trade"}
    )
    assert (report.status, report.findings) == (0, [])
    assert [fault.kind for fault in report.known_faults] == ["crash"]


def test_a_fault_that_the_versions_reach_by_different_steps_is_still_not_new(project):
    at_a_count = {"step": "assert self.wood != 6", "self.wood < 9": "self.wood < 7"}
    report = project.check(
        both=at_a_count | {"PICK_WOOD = 2": "PICK_WOOD = 99"}, new={"CHOP = 1": "CHOP = 2"}
    )
    assert [finding.kind for finding in report.findings] == ["change"]
    assert len(report.known_faults) == 1


def test_a_new_bug_does_not_hide_behind_an_old_one_that_breaks_the_same_invariant(project):
    report = playprobe.check("kitchen", "3", "4", steps=150_000, jobs=1)
    lost_food = [each.summary for each in report.findings if "no food" in each.summary]
    assert any("(by `plate " in each or "(by `take " in each for each in lost_food), lost_food


def test_an_invariant_that_a_larger_step_breaks_sooner_is_not_new(project):
    law = {"members": 'def invariants(self):\n    return {"bag": self.wood < 6}'}
    report = project.check(both=law, new={"CHOP = 1": "CHOP = 2"})
    assert [finding.kind for finding in report.findings] == ["change"]
    assert [fault.kind for fault in report.known_faults] == ["invariant"]


def test_a_rare_change_in_an_opaque_update_is_not_taken_for_luck(project):
    report = playprobe.check("kitchen", "1", "2", steps=100_000, jobs=1)
    summaries = [finding.summary for finding in report.findings]
    assert any(each.startswith("`chop lettuce`: reward -") for each in summaries)
    assert len(set(summaries)) == len(summaries)


def test_a_crash_that_is_gone_is_a_change(project):
    [change] = project.check(old=KEY_ERROR).findings
    assert change.kind == "change"
    assert change.summary.startswith("`sell` no longer fails (was: KeyError")


def test_a_crash_behind_a_new_action_has_a_scenario_that_passes_without_it(project):
    report = project.check(
        new={'"rest"]': '"rest", "dig"]', "step": 'assert action != "dig" or not self.ore'}
    )
    assert [finding.kind for finding in report.findings] == ["crash", "change"]


def test_a_crash_in_reset_is_a_finding_of_no_steps(project):
    [crash] = project.check(new={"reset": "1 / 0"}).findings
    assert (crash.kind, crash.steps) == ("crash", 0)


def test_a_broken_invariant_is_one_finding_whatever_its_numbers(project):
    laws = 'def invariants(self):\n    return [f"ore is {self.ore}"] * (self.ore < 0)'
    report = project.check(both={"members": laws}, new={"self.ore >= SWORD_ORE": "self.ore"})
    assert [(finding.kind, finding.summary) for finding in report.findings] == [
        ("invariant", "Invariant broken: ore is -1")
    ]


def test_an_invariant_that_both_versions_break_early_hides_nothing(project):
    laws = 'def invariants(self):\n    return {"no pick": not self.pick}'
    report = project.check(both={"members": laws}, new={"PRICE = 20": "PRICE = 21"})
    assert [finding.summary for finding in report.findings] == ["`sell`: gold 21, was 20"]
    assert [fault.kind for fault in report.known_faults] == ["invariant"]


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("ctypes.string_at(0)", "crash", "Segmentation fault in sell, game.py:40"),
        ("os.abort()", "crash", "Aborted in sell"),
        ("os._exit(3)", "crash", "Exited with status 3"),
        ("sys.exit(0)", "crash", "SystemExit"),
        ("while True: pass", "hang", "Hangs in sell, game.py:40"),
        ("time.sleep(3600)", "hang", "Hangs in sell"),
    ],
)
def test_a_game_that_ends_its_process_costs_a_worker_and_not_the_run(project, code, kind, words):
    edits = {"sell": code, "step": 'self.gold += action == "rest" and self.ore == 5'}
    fault, change = project.check(new=edits, step_timeout=1).findings
    assert (fault.kind, fault.steps) == (kind, 8)
    assert words in fault.summary
    assert change.summary == "`rest`: gold 1, was 0"


def test_a_game_that_eats_memory_is_stopped_at_the_limit(project):
    project.write(new={"sell": 'hoard = []\nwhile True: hoard.append(b"x" * 2**20)'})
    report = playprobe.check("game.py", "old", "new", steps=5000, memory_limit=200)
    [crash] = report.findings
    assert crash.summary.startswith("Used over 200 MB of memory in sell")


def test_fail_on_narrows_what_fails_the_run(project):
    assert project.check(new={"Sold.": "Gone."}, fail_on="crash,hang").status == 0
    assert project.check(new=KEY_ERROR, fail_on="crash,hang").status == 1


def test_explore_reports_faults_and_coverage_and_stores_episodes(project):
    project.write(new=KEY_ERROR)
    report = playprobe.explore("new/game.py", steps=5000, jobs=2)
    [crash] = report.findings
    assert project.statuses(report, crash) == (0, 1)
    assert report.metrics["steps"] == 5000
    assert "Game.sell" in report.coverage["functions"]["game.py"]

    [file] = (project.folder / ".playprobe").rglob("*.episodes")
    episode = playprobe.load_episodes(file).episodes[0]
    assert episode.facts(episode.length)["pick"] == 1
    assert [function.name for function in episode.calls(1)[0]] == ["Game.step"]


@pytest.mark.parametrize(
    "edits",
    [
        {"both": {"self.reward = 0\n        if": "1 / 0\n        if"}},
        {"both": {"self.gold >= 100": "True"}},
        {"new": {"reset": "1 / 0"}, "fail_on": "hang"},
        {"mask": "*"},
    ],
)
def test_a_run_that_tested_nothing_does_not_pass(project, edits):
    report = project.check(**edits, steps=2000)
    assert report.status == 2
    assert report.notices[-1].startswith("Nothing was ")


def test_a_worse_failure_on_the_same_step_is_new(project):
    [crash] = project.check(old=KEY_ERROR, new={"sell": "os.abort()"}, steps=5000).findings
    assert (crash.kind, crash.summary[:7]) == ("crash", "Aborted")


def test_an_invariant_that_the_old_version_broke_sooner_is_not_new(project):
    laws = 'def invariants(self):\n    return {{"little wood": self.wood < {}}}'
    report = project.check(old={"members": laws.format(2)}, new={"members": laws.format(4)})
    assert "invariant" not in [finding.kind for finding in report.findings]


def test_a_new_action_has_a_sound_scenario_beside_an_invariant_broken_from_the_start(project):
    laws = {"members": 'def invariants(self):\n    return "never holds"'}
    [change] = project.check(both=laws, new={'"rest"]': '"rest", "dig"]'}, steps=2000).findings
    assert change.summary == "New action `dig`"


def test_a_known_death_with_a_hidden_cause_does_not_ban_its_action(project):
    third_rest = 'self.rests = (self.rests + 1) * (action == "rest")\n'
    third_rest += "if self.rests == 3: os._exit(1)\n"
    both = {"reset": "self.rests = 0", "step": third_rest}
    new = {"step": third_rest + 'self.gold += action == "rest" and self.swords == 2'}
    [change] = project.check(both=both, new=new).findings
    assert change.summary.startswith("`rest`: gold ")


def test_a_known_hang_does_not_make_other_slow_steps_hangs(project):
    stuck = {"step": 'while action == "rest" and self.wood == 1: pass'}
    stuck |= {"START_GOLD = 0": "START_GOLD = 0\nNAPS = []"}
    slow = {"sell": "if not NAPS: NAPS.append(time.sleep(0.3))"}
    report = project.check(both=stuck | slow, new={"Sold.": "Gone."}, steps=3000, step_timeout=1)
    assert [finding.kind for finding in report.findings] == ["change"]
    assert report.unconfirmed == []


def test_waiting_out_a_hang_does_not_use_up_the_search(project):
    edits = {"step": 'while action == "rest" and self.wood == 1: pass', "Sold.": "Gone."}
    project.write(new=edits)
    report = playprobe.check("game.py", "old", "new", budget=3, step_timeout=3)
    assert report.metrics["functions_reached"] > 0


@pytest.mark.parametrize("waiting", ["saver.join()", "pass"])
def test_an_exception_in_a_thread_is_a_crash(project, waiting):
    saving = "saver = __import__('threading').Thread(target=self.save)\nsaver.start()\n" + waiting
    report = project.check(
        both={"sell": saving},
        old={"members": "def save(self): time.sleep(0.001)"},
        new={"members": "def save(self): time.sleep(0.001) or {}['slot']"},
        steps=3000,
    )
    [finding] = report.findings
    assert (finding.kind, finding.steps) == ("crash", 8)
    assert finding.summary.startswith("KeyError in Game.save")


def test_so_is_one_in_a_task_that_nobody_awaits(project):
    members = """async def save(self): {}
async def sell_and_save(self):
    __import__("asyncio").create_task(self.save())
    await __import__("asyncio").sleep(0)"""
    report = project.check(
        both={"sell": '__import__("asyncio").run(self.sell_and_save())'},
        old={"members": members.format("pass")},
        new={"members": members.format("{}['slot']")},
        steps=3000,
    )
    [finding] = report.findings
    assert finding.summary.startswith("KeyError in Game.save")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"START_GOLD = 0": "START_GOLD = ZERO"}, "NameError"),
        ({"START_GOLD = 0": "START_GOLD = (0"}, "SyntaxError"),
        ({"START_GOLD = 0": "from old_rules import START_GOLD"}, "No module named 'old_rules'"),
        ({"START_GOLD = 0": "START_GOLD = ctypes.string_at(0)"}, "did not load"),
        ({"members": "def __init__(self): 1 / 0"}, "ZeroDivisionError"),
    ],
)
def test_a_new_version_that_cannot_be_created_crashes_at_the_start(project, edit, words):
    report = project.check(new=edit | {"WOOD_PER_CHOP = 1": "WOOD_PER_CHOP = 1 * 1"}, steps=300)
    [finding] = report.findings
    assert (report.status, finding.kind, finding.steps) == (1, "crash", 0)
    assert words in finding.summary
    assert len(finding.edits) == 1
    assert "WOOD" not in finding.text


def test_an_old_version_that_cannot_be_created_stops_the_job(project):
    with pytest.raises(playprobe.PlayprobeError, match=r"version old: .*NameError"):
        project.check(both={"START_GOLD = 0": "START_GOLD = ZERO"}, new={"ORE = 2": "ORE = 3"})
