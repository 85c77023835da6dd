"""Notes on an amount, however they give its change, are held to what play measures."""

from pathlib import Path

import pytest

import playprobe

GAME = """\
KNIGHT_PRICE = {}
SLASH = {}
WOLF_DAMAGE = {}
class Game:
    actions = ["work", "hire knight", "slash"]
    def reset(self, seed): self.gold, self.knights, self.health, self.wolf = 20, 0, 90, 90
    def step(self, action):
        if action == "work":
            self.gold = min(self.gold + 3, 60)
        elif action == "slash":
            self.wolf -= SLASH
            self.health -= WOLF_DAMAGE
            return "The wolf bites back."
        elif self.gold >= KNIGHT_PRICE:
            self.gold -= KNIGHT_PRICE
            self.knights += 1
    def facts(self):
        over = self.knights > 3 or min(self.health, self.wolf) < 20
        return {{"gold": self.gold, "knight": self.knights, "health": self.health,
                "wolf": {{"health": self.wolf}}, "done": over}}
"""
OLD = (9, 3, 4)


def check(new, *notes):
    for version, numbers in (("old", OLD), ("new", new)):
        Path(version).mkdir()
        Path(version, "game.py").write_text(GAME.format(*numbers))
    Path("notes.md").write_text("".join(f"- {note}\n" for note in notes))
    options = {"notes": "notes.md", "steps": 20_000, "jobs": 1, "html": False}
    return playprobe.check("game.py", "old", "new", **options)


def test_a_change_is_judged_by_its_size_and_direction(project):
    verdicts = {
        "Knight cost reduced by 3.": "confirmed",
        "Knight cost reduced by 33%.": "confirmed",
        "Knights now cost 3 less gold.": "confirmed",
        "Knight gold cost changed from 9 to 6.": "confirmed",
        "Knight cost reduced by 33% to 6 gold.": "confirmed",
        "Knight cost reduced by 30%.": "exercised",
        "Knight cost reduced by 2.": "contradicted",
        "Knight cost increased by 3.": "contradicted",
        "Knight cost halved.": "contradicted",
        "Knight cost doubled.": "contradicted",
        "Knight gold cost changed from 9 to 7.": "contradicted",
        "Knight cost reduced by 10% to 6 gold.": "contradicted",
    }
    report = check((6, 3, 4), *verdicts)
    assert {note["text"]: note["verdict"] for note in report.notes} == verdicts
    [scenario] = next(x for x in report.notes if x["text"].endswith("by 2."))["scenarios"]
    assert playprobe.replay(report.path.parent / scenario, at="new").status == 1
    Path("new/game.py").write_text(GAME.format(7, 3, 4))
    assert playprobe.replay(report.path.parent / scenario, at="new").status == 0


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("Wolf damage increased by 50%.", 0),
        ("Wolves now deal 2 more damage.", 0),
        ("Wolf damage buffed.", 0),
        ("Wolf damage nerfed.", 1),
        ("Wolves now take 50% more damage.", 1),
        ("Wolf damage increased by 33%.", 1),
        ("Wolf damage halved.", 1),
        ("Wolf damage doubled.", 1),
    ],
)
def test_a_false_note_on_damage_excuses_nothing(project, note, status):
    report = check((9, 3, 6), note)
    assert report.status == status
    assert report.notes[0]["verdict"] != ("confirmed" if status else "contradicted")


def test_the_damage_that_wolves_take_is_not_what_they_deal(project):
    report = check((9, 5, 4), "Wolves now deal 5 damage instead of 3.")
    assert report.notes[0]["verdict"] == "contradicted"
    assert [finding.declared for finding in report.findings] == [False]


@pytest.mark.parametrize(
    ("new", "note"),
    [
        ((6, 3, 4), "Knights now cost 6 gems instead of 9."),
        ((6, 3, 4), "Knights now give 6 gold instead of 9."),
        ((9, 5, 4), "Slash now deals 5 damage to you (was 3)."),
    ],
)
def test_the_right_numbers_in_another_unit_or_way_excuse_nothing(project, new, note):
    report = check(new, note)
    assert (report.status, report.notes[0]["verdict"] == "confirmed") == (1, False)
