"""Verdicts on ranges, on what a thing now does, and on changes that no edit makes."""

from pathlib import Path

import pytest

import playprobe

GAME = """\
import random
class Game:
    actions = ["open chest", "sleep", "sprint", "shout", "cast spell", "drink", "fish", "buy rope"]
    def reset(self, seed):
        self.dice = random.Random(seed)
        self.gold, self.health, self.stamina, self.mana = 10, 50, 90, 0
        self.turn = self.spells = self.wait = self.fish = self.rope = self.meters = 0
    def step(self, action):
        self.turn, self.wait = self.turn + 1, max(self.wait - 1, 0)
        if action == "open chest":
            self.gold += self.dice.randint(2, 4)
        elif action == "sleep":
            self.wait = self.wait  # sleep
        elif action == "sprint":
            self.meters += 1  # sprint
        elif action == "shout":
            return "The wolf growls."
        elif action == "cast spell" and not self.wait:
            self.spells, self.wait = self.spells + 1, 5
        elif action == "drink":
            self.mana = min(self.mana + 1, 4)
        elif action == "fish" and self.dice.random() < 0.3:
            self.fish += 1
        elif action == "buy rope" and self.gold >= 3:
            self.gold, self.rope = self.gold - 3, self.rope + 1
    def facts(self):
        names = ("gold", "health", "stamina", "mana", "spells", "fish", "rope", "meters")
        return {x: getattr(self, x) for x in names} | {"done": self.turn >= 30}
"""


def check(edit, notes, **options):
    for version, code in (("old", GAME), ("new", GAME.replace(*edit))):
        Path(version).mkdir()
        Path(version, "game.py").write_text(code)
    Path("notes.md").write_text("".join(f"- {note}\n" for note in notes))
    options = {"steps": 30_000, "jobs": 1, "html": False} | options
    return playprobe.check("game.py", "old", "new", notes="notes.md", **options)


def verdicts(edit, notes):
    return {note["text"]: note["verdict"] for note in check(edit, notes).notes}


RANGE = ("randint(2, 4)", "randint(3, 6)")
HEALS = ("self.wait = self.wait  # sleep", "self.health += 2")
TIRES = ("+= 1  # sprint", "+= 1; self.stamina -= 2")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (
            RANGE,
            {
                "Chests now give 3-6 gold instead of 2-4.": "confirmed",
                "Chests now give between 3 and 6 gold.": "confirmed",
                "Chests now give 3-5 gold.": "contradicted",
                "Chests now give 3-6 gold instead of 3-4.": "contradicted",
                "Chests now give 3-7 gold.": "exercised",  # A 7 may be rare.
            },
        ),
        (
            HEALS,
            {
                "Sleeping now restores health.": "confirmed",
                "Sleeping now drains health.": "contradicted",
            },
        ),
        (
            TIRES,
            {
                "Sprinting now drains stamina.": "confirmed",
                "Sprinting now restores stamina.": "contradicted",
            },
        ),
        (("wolf growls", "wolf flees"), {"Wolves now flee.": "confirmed"}),
    ],
)
def test_what_an_edit_does_decides_its_notes(project, edit, expected):
    assert verdicts(edit, expected) == expected


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (RANGE, "Chests now give 3-6 gold instead of 2-4."),
        (("randint(2, 4)", "randrange(2, 8)"), "Chests now give 2-7 gold."),
        (HEALS, "Sleeping now restores health."),
        (TIRES, "Sprinting now drains stamina."),
    ],
)
def test_a_true_note_declares_its_edit(project, edit, note):
    report = check(edit, [note])
    assert (report.notes[0]["verdict"], report.status) == ("confirmed", 0)
    files = [report.path.parent / each for each in report.notes[0]["scenarios"]]
    assert playprobe.replay(files, at="new").status == 0


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (HEALS, "Sprinting now restores health."),
        (HEALS, "Sleeping now restores stamina."),
        (("wolf growls", "wolf fails to flee"), "Wolves now flee."),
        (("The wolf growls", "You flee the wolf"), "Wolves now flee."),
        (("mana + 1, 4)", "mana + 1, 6)"), "Drinking now restores mana."),
        (("gold >= 3", "gold >= 0"), "Buying rope now costs gold."),
    ],
)
def test_another_actor_or_deed_confirms_nothing(project, edit, note):
    assert verdicts(edit, [note])[note] != "confirmed"


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (RANGE, "Chests now give 3-9 gold."),
        ((HEALS[0], "self.health, self.gold = self.health + 2, 0"), "Sleeping now heals."),
    ],
)
def test_a_note_does_not_excuse_more_than_it_says(project, edit, note):
    assert check(edit, [note]).status == 1


def test_the_one_that_is_hurt_is_not_the_one_that_deals_damage(project):
    for version, loss in (("old", 0), ("new", 2)):
        Path(version).mkdir()
        Path(version, "game.py").write_text(
            "class Game:\n    actions = ['kick goblin']\n"
            "    def reset(self, seed): self.left = 20\n"
            f"    def step(self, action): self.left -= {loss}\n"
            "    def facts(self): return {'goblin_health': self.left, 'done': self.left < 1}\n"
        )
    Path("notes.md").write_text("- Goblins now deal damage.\n")
    report = playprobe.check("game.py", "old", "new", notes="notes.md", steps=3000, html=False)
    assert report.notes[0]["verdict"] != "confirmed"


def test_a_change_that_no_edit_makes_is_contradicted(project):
    notes = [
        "Starting health raised to 60.",
        "Max mana increased from 4 to 6.",
        "Spell cooldown reduced from 5 to 3 turns.",
        "Fish chance increased from 30% to 60%.",
        "Chests now give 5-8 gold.",
        "Added rope.",
    ]
    assert verdicts(("50, 90", "50, 80"), notes) == dict.fromkeys(notes, "contradicted")


def test_every_format_folds_the_notes_that_are_not_about_play(project):
    report = check(HEALS, ["New logo", "Quieter music", "Sleeping now heals."], html=True)
    for name in ("report.html", "summary.md"):
        text = (report.path.parent / name).read_text()
        assert text.lower().count("not testable") == 1
        assert "2 notes: New logo | Quieter music" in text.replace("\\|", "|")


CRASHING = """\
class Game:
    actions = ["look", "lamp turn", "rope turn", "door turn"]
    def reset(self, seed): self.turns = 0
    def step(self, action):
        self.turns += 1
        if action.endswith("turn") and action != "door turn":
            {body}
    def facts(self): return {{"done": self.turns > 9}}
"""


def test_a_fixed_crash_is_tried_with_the_very_action_that_its_note_names(project):
    for version, body in (("old", "return self.missing"), ("new", "return 'Nothing happens.'")):
        Path(version).mkdir()
        Path(version, "game.py").write_text(CRASHING.format(body=body))
    notes = (f'- Fixed a crash when "{x} turn" is entered.\n' for x in ("lamp", "rope", "door"))
    Path("notes.md").write_text("".join(notes))
    report = playprobe.check("game.py", "old", "new", notes="notes.md", steps=3000, html=False)
    assert [note["verdict"] == "confirmed" for note in report.notes] == [True, True, False]


BYSTANDER = """\
class Game:
    actions = ["wait"]
    def reset(self, seed): self.health = 50
    def step(self, action): self.zombie()
    def zombie(self):
        damage = {}
        self.health -= damage
    def facts(self): return {{"health": self.health, "ahead": "skeleton", "done": self.health < 20}}
"""


def test_a_blow_is_not_that_of_whoever_stands_near(project):
    for version, damage in (("old", 2), ("new", 3)):
        Path(version).mkdir()
        Path(version, "game.py").write_text(BYSTANDER.format(damage))
    Path("notes.md").write_text("- Skeleton damage increased by 1.\n- Zombie damage: 2 -> 3\n")
    report = playprobe.check("game.py", "old", "new", notes="notes.md", steps=3000, html=False)
    assert [note["verdict"] == "confirmed" for note in report.notes] == [False, True]
