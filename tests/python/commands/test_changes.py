"""`check` on updates that change the rules."""

import json
import shutil

import playprobe


def summaries(report):
    return [finding.summary for finding in report.findings]


def statuses(report):
    return [edit["status"] for edit in report.edits]


def test_an_update_that_only_rearranges_code_has_nothing_to_fix(project):
    report = project.check(new={"self.sell()": "self.trade()", "def sell": "def trade"})
    assert (report.status, report.findings, report.masked, report.unconfirmed) == (0, [], [], [])
    assert report.metrics["steps_compared"] > 5000


def test_a_changed_amount_is_one_finding_in_the_games_words_and_fewest_steps(project):
    report = project.check(new={"SWORD_PRICE = 20": "SWORD_PRICE = 15"})
    [finding] = report.findings
    assert (finding.kind, finding.summary) == ("change", "`sell`: gold 15, was 20")
    assert (finding.steps, finding.declared, report.status) == (8, False, 1)
    assert finding.differences == [{"fact": "gold", "old": 20, "new": 15}]


def test_a_dearer_recipe_and_the_refusals_it_causes_are_one_finding(project):
    [finding] = project.check(new={"SWORD_ORE = 2": "SWORD_ORE = 3"}).findings
    assert finding.summary.startswith("`make sword`: ore ")


def test_a_dropped_requirement_is_found_where_the_old_version_refused(project):
    report = project.check(new={" and self.pick and": " and"})
    assert summaries(report) == ["`mine`: ore 1, was 0"]


def test_a_change_on_the_only_way_forward_does_not_hide_a_deep_one(project):
    edits = {"WOOD_PER_CHOP = 1": "WOOD_PER_CHOP = 2", "SWORD_PRICE = 20": "SWORD_PRICE = 25"}
    report = project.check(new=edits)
    assert summaries(report) == [
        "`chop`: wood is 10, but never went above 9 before",
        "`chop`: wood 2, was 1",
        "`sell`: gold 25, was 20",
    ]
    assert [finding.after_other_change for finding in report.findings[1:]] == [False, True]


def test_a_different_start_does_not_hide_a_change_to_the_same_fact(project):
    report = project.check(new={"START_GOLD = 0": "START_GOLD = 5", "PRICE = 20": "PRICE = 25"})
    assert summaries(report) == [
        "At the start: gold 5, was 0",
        "`sell`: gold changes by +25, was +20",
    ]


def test_a_fact_that_another_edit_moved_is_no_part_of_a_finding(project):
    purse = {"return facts": 'return facts | {"purse": [START_GOLD, self.gold]}'}
    edits = {"START_GOLD = 0": "START_GOLD = 5", "PRICE = 20": "PRICE = 25"}
    [sale] = [each for each in summaries(project.check(new=edits, both=purse)) if "sell" in each]
    assert sale == "`sell`: gold changes by +25, was +20; purse.1 changes by +25, was +20"


def test_a_change_on_every_step_is_one_finding_and_hides_nothing(project):
    report = project.check(
        new={
            "self.reward = 0\n        if": "self.reward = -1\n        if",
            "PRICE = 20": "PRICE = 25",
        }
    )
    cost, price = summaries(report)
    assert "reward -1, was 0 (also " in cost
    assert price == "`sell`: gold 25, was 20"


def test_floats_that_differ_by_rounding_are_no_change(project):
    report = project.check(
        old={"facts": 'facts["x"] = 0.3 * self.ore'},
        new={"facts": 'facts["x"] = (0.1 + 0.2) * self.ore'},
    )
    assert report.findings == []


def test_changed_text_is_a_change_unless_masked(project):
    assert summaries(project.check(new={"Sold.": "Sold!"})) == [
        "`sell`: prints 'Sold!', was 'Sold.'"
    ]
    report = project.check(new={"Sold.": "Sold!"}, mask=["<text>"])
    assert (report.findings, [mask["fact"] for mask in report.masked]) == ([], ["<text>"])


def test_an_action_that_is_legal_in_one_version_only_is_a_change(project):
    legal = 'def legal_actions(self):\n    return [a for a in self.actions if a != "rest" or {}]'
    report = project.check(
        old={"members": legal.format("self.pick")}, new={"members": legal.format("self.ore")}
    )
    assert summaries(report) == ["`rest` is no longer allowed where it was"]


RESHAPED = {
    '"rest"]': '"dance"]',
    '"chop"': '"fell"',
    '"ore": self.ore': '"iron": self.ore',
    '"pick": self.pick, ': "",
    "facts": 'facts["mood"] = 3',
}


def test_each_edit_that_adds_or_removes_a_name_is_one_change(project):
    report = project.check(
        new={k: v for k, v in RESHAPED.items() if "chop" not in k and "ore" not in k}
    )
    assert sorted(summaries(report)) == [
        "At the start: mood 3, was 0 (only the new version shows it)",
        "Removed action `rest`; New action `dance`",
        "`make pick`: pick 0, was 1 (only the old version shows it)",
    ]
    assert any("[renames]" in notice for notice in report.notices)


def test_renames_let_versions_meet_and_their_scenarios_run_anywhere(project):
    (project.folder / "playprobe.toml").write_text('[renames]\nchop = "fell"\nore = "iron"\n')
    report = project.check(new=RESHAPED | {"SWORD_PRICE = 20": "SWORD_PRICE = 15"})
    assert sorted(summaries(report)) == [
        "At the start: mood 3, was 0 (only the new version shows it)",
        "Removed action `rest`; New action `dance`",
        "`make pick`: pick 0, was 1 (only the old version shows it)",
        "`sell`: gold 15, was 20",
    ]
    (project.folder / "playprobe.toml").unlink()
    assert playprobe.replay("playprobe-out/scenarios", "old").status == 0


def test_a_shifted_random_stream_is_no_finding(project):
    chance = """\
for name in ("wood", "ore", "gold"):
    if self.random.random() < 0.1:
        setattr(self, name, getattr(self, name) + 1)"""
    report = project.check(both={"step": chance}, new={"reset": "self.random.random()"})
    assert (report.findings, statuses(report), report.status) == ([], ["moves_chance"], 0)


def test_luck_handed_from_fact_to_fact_is_no_finding(project):
    chance = """\
for name in ("rain", "wind", "frost", "fog"):
    self.weather[name] = self.weather.get(name, 0) + (self.random.random() < 0.1)"""
    both = {"step": chance, "facts": "facts |= self.weather"}
    old, new = "self.weather = {}", "self.weather = {}; self.random.random()"
    report = project.check({"reset": old}, {"reset": new}, both)
    assert (report.findings, statuses(report), report.status) == ([], ["moves_chance"], 0)


def test_a_wholly_different_start_hides_no_other_edit(project):
    world = 'facts |= {{f"tile.{{i}}": i + {} for i in range(30)}}'
    new = {"facts": world.format(2), "PRICE = 20": "PRICE = 25"}
    start, sale = summaries(project.check(old={"facts": world.format(1)}, new=new))
    assert start.startswith("At the start: tile.0 2, was 1")
    assert sale == "`sell`: gold 25, was 20"


def test_the_same_steps_seed_and_jobs_give_the_same_report(project):
    def report(**options):
        shutil.rmtree(".playprobe", ignore_errors=True)
        path = project.check(
            new={"SWORD_ORE = 2": "SWORD_ORE = 3", "Sold.": "Gone."}, **options
        ).path
        fields = json.loads(path.read_text())
        del fields["metrics"]["seconds"]
        return fields

    first = report(jobs=4, seed=7)
    assert report(jobs=4, seed=7) == first
    other = report(jobs=1, seed=8)
    assert other["metrics"] != first["metrics"]
    assert [f["id"] for f in other["findings"]] == [f["id"] for f in first["findings"]]


def test_a_later_run_removes_only_its_own_outdated_scenarios(project):
    project.check(new={"SWORD_PRICE = 20": "SWORD_PRICE = 15"})
    folder = project.folder / "playprobe-out" / "scenarios"
    (folder / "mine.yaml").write_text("mine")
    project.check()
    assert [file.name for file in folder.iterdir()] == ["mine.yaml"]
