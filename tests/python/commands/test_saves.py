from pathlib import Path

import pytest

import playprobe

SAVES = {
    "import ctypes": "import json, pickle, ctypes",
    "members": """check_saves = True
def save(self):
    kept = {"wood": self.wood, "pick": self.pick, "ore": self.ore, "swords": self.swords}
    return json.dumps({name: n for name, n in (kept | {"gold": self.gold}).items() if n})
def load(self, saved):
    data = json.loads(saved)
    self.wood = data.get("wood", 0)
    self.pick = data.get("pick", 0)
    self.ore = data.get("ore", 0)
    self.swords = data.get("swords", 0)
    self.gold = data.get("gold", 0)""",
}
PICKLED = {
    "import ctypes": "import pickle, ctypes",
    "members": """check_saves = True
def save(self):
    return pickle.dumps(vars(self))
def load(self, saved):
    self.__dict__ = pickle.loads(saved)""",
}
HARMLESS = {"self.ore += 1": "self.ore = self.ore + 1"}
RENAMED = {'{"gold": self.gold}).items': '{"coins": self.gold}).items', 'get("gold"': 'get("coins"'}


def check(project, new, both=SAVES, **options):
    return project.check(new=new, both=both, steps=6000, html=False, **options)


@pytest.mark.parametrize(
    ("edits", "summary", "source"),
    [
        (RENAMED, "An old save loads differently: gold 0, was 20", "coins"),
        (
            {'"swords": self.swords}\n        return json': "}\n        return json"},
            "After saving and loading: swords 0, was 1",
            "swords",
        ),
        ({'get("pick", 0)': 'get("pick", 1)'}, "An old save loads differently: pick 1, was 0", "1"),
        ({'data.get("ore", 0)': 'data["ore"]'}, "An old save does not load: KeyError", "ore"),
    ],
    ids=["renamed", "dropped", "default", "required"],
)
def test_a_broken_save_is_traced_to_its_edit(project, edits, summary, source):
    report = check(project, HARMLESS | edits)
    summaries = [effect["summary"] for each in report.findings for effect in each.effects]
    assert any(each.startswith(summary) for each in summaries), summaries
    assert all(each.kind == "save" and source in each.text for each in report.findings)
    assert report.status == 1


@pytest.mark.parametrize("both", [SAVES, PICKLED], ids=["text", "bytes"])
def test_sound_saves_raise_no_alarm_though_chance_is_not_saved(project, both):
    luck = {"self.wood += WOOD_PER_CHOP": "self.wood += self.random.randint(0, 1)"}
    report = check(project, HARMLESS, both | luck)
    assert (report.status, report.findings, report.known_faults) == (0, [], [])


def test_a_dropped_field_is_not_excused_by_the_unsaved_chance_that_moves_it(project):
    luck = {"self.wood += WOOD_PER_CHOP": "self.wood += self.random.randint(0, 1)"}
    report = check(project, HARMLESS | {'kept = {"wood": self.wood, ': "kept = {"}, SAVES | luck)
    [finding] = report.findings
    assert finding.summary.startswith("After saving and loading: wood 0")
    assert (report.status, len(finding.edits), report.known_faults) == (1, 1, [])


def test_a_new_field_that_old_saves_lack_fails_in_later_play(project):
    edits = {"reset": "self.sales = 0", "sell": "self.sales += 1"}
    [finding] = check(project, edits, PICKLED).findings
    assert finding.summary.startswith("Play from an old save fails: AttributeError in Game.sell")
    assert "saved_base64" in (Path("playprobe-out") / finding.scenario).read_text()


def test_a_hidden_field_that_no_save_holds_is_found_in_one_version_and_known_in_two(project):
    tired = {
        "reset": "self.chops = 0",
        "self.wood += WOOD_PER_CHOP": "self.chops += 1; self.wood += self.chops % 2",
    }
    report = check(project, HARMLESS, SAVES | tired)
    assert (report.status, [each.kind for each in report.known_faults]) == (0, ["save"])
    [finding] = playprobe.explore("game.py", "new", steps=3000, html=False).findings
    assert finding.summary.startswith("`chop`, after saving and loading: wood")


@pytest.mark.parametrize(
    ("note", "status"),
    [("Old saves no longer load properly.", 0), ("Your saves will not be lost.", 1)],
)
def test_a_note_can_own_up_to_it(project, note, status):
    Path("notes.md").write_text(f"- {note}\n")
    assert check(project, RENAMED, notes="notes.md").status == status


@pytest.mark.parametrize(
    ("saved", "notice"), [("None", "wrote no save"), ("{}", "save() returned a dict")]
)
def test_saves_that_cannot_be_tested_do_not_pass(project, saved, notice):
    both = PICKLED | {"pickle.dumps(vars(self))": saved}
    report = check(project, HARMLESS, both)
    assert report.status == 2
    assert notice in report.notices[0]


def test_a_generator_that_is_no_longer_saved_is_found(project):
    luck = {"self.wood += WOOD_PER_CHOP": "self.wood += self.random.randint(0, 1)"}
    edit = {"pickle.loads(saved)": "pickle.loads(saved) | {'random': self.random}"}
    [finding] = check(project, edit, PICKLED | luck).findings
    assert finding.summary.startswith("`chop`, after saving and loading: wood")
