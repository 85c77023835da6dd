"""Notes meet their edits, and get their verdicts from what those are measured to do."""

from pathlib import Path

import pytest

import playprobe
from playprobe.cli import main

GAME = """\
import random
SPELL_COOLDOWN = {spell}
ENEMY_SPELL_COOLDOWN = {enemy}
MAX_MANA = {mana}
FISH_CHANCE = {fish}
START_GOLD = {gold}
class Game:
    actions = ["cast", "rest", "fish", "sleep"]
    def reset(self, seed):
        self.dice = random.Random(seed)
        self.gold, self.mana, self.casts, self.curses, self.fish = START_GOLD, 0, 0, 0, 0
        self.wait, self.foe, self.turn, self.health = 0, ENEMY_SPELL_COOLDOWN, 0, 200
    def step(self, action):
        self.turn, self.wait, self.foe = self.turn + 1, max(self.wait - 1, 0), self.foe - 1
        if self.foe == 0:
            self.curses, self.foe = self.curses + 1, ENEMY_SPELL_COOLDOWN
        if action == "cast" and not self.wait:
            self.casts, self.wait = self.casts + 1, SPELL_COOLDOWN
        elif action == "rest":
            self.mana = min(self.mana + 1, MAX_MANA)
        elif action == "fish" and self.dice.random() < FISH_CHANCE:
            self.fish += 1
        self.bat(action == "sleep")
    def bat(self, sleeping):
        if sleeping:
            damage = {bite}
        else:
            damage = 1
        self.health -= damage
    def facts(self):
        names = ("gold", "mana", "casts", "curses", "fish", "health")
        return {{x: getattr(self, x) for x in names}} | {{"done": self.turn >= 30}}
"""
OLD = {"spell": 5, "enemy": 9, "mana": 6, "fish": 0.3, "gold": 10, "bite": 4}
OPTIONS = {"steps": 30_000, "jobs": 1, "html": False}


def write(**changes):
    for version, numbers in (("old", OLD), ("new", OLD | changes)):
        Path(version).mkdir(exist_ok=True)
        Path(version, "game.py").write_text(GAME.format(**numbers))


def check(text):
    Path("notes.md").write_text(text)
    return playprobe.check("game.py", "old", "new", notes="notes.md", **OPTIONS)


@pytest.mark.parametrize(
    ("change", "true", "false"),
    [
        (
            {"spell": 3},
            ["Spell cooldown reduced from 5 to 3 turns.", "Spell cooldown reduced by 40%."],
            ["Spell cooldown: 5 => 2", "Spell cooldown increased."],
        ),
        ({"mana": 9}, ["Max mana increased to 9."], ["Max mana doubled."]),
        ({"gold": 25}, ["Starting gold raised from 10 to 25."], ["Starting gold raised to 30."]),
        (
            {"fish": 0.6},
            ["Fish chance increased from 30% to 60%.", "Fish chance doubled."],
            ["Fish chance is now 62%.", "Fish chance reduced."],
        ),
        (
            {"bite": 6},
            ["Bats now deal 6 damage while you are sleeping."],
            ["Bat damage while sleeping increased by 1."],
        ),
    ],
)
def test_each_kind_of_quantity_is_measured(project, change, true, false):
    write(**change)
    report = check("".join(f"- {note}\n" for note in (*true, *false)))
    verdicts = ["confirmed"] * len(true) + ["contradicted"] * len(false)
    assert [note["verdict"] for note in report.notes] == verdicts
    for note in report.notes:
        assert note["edits"] == [report.edits[0]["id"]]
        files = [report.path.parent / each for each in note["scenarios"]]
        assert playprobe.replay(files, at="new").status == (note["verdict"] == "contradicted")


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"enemy": 7}, "Spell cooldown reduced from 9 to 7 turns."),  # That is the enemy's.
        ({"spell": 3}, "Enemy spell cooldown reduced from 5 to 3 turns."),
        ({"spell": 3}, "Spell cooldown reduced from 5 to 3 seconds."),
        ({"spell": 3}, "Spell cost reduced from 5 to 3."),
        ({"bite": 6}, "Bats now deal 6 damage while you are swimming (was 4)."),
        ({"bite": 6}, "Bats now deal 6 damage unless you are sleeping (was 4)."),
        ({"gold": 25}, "Max gold increased from 10 to 25."),
        ({"spell": 3}, "Spell range reduced from 5 to 3."),
        ({"mana": 9}, "Starting mana increased from 6 to 9."),
    ],
)
def test_the_right_numbers_of_another_thing_or_unit_confirm_nothing(project, change, note):
    write(**change)
    assert check(f"- {note}\n").notes[0]["verdict"] != "confirmed"


@pytest.mark.parametrize(
    ("change", "code", "true", "false"),
    [
        (
            {"fish": 0.6},
            ("< FISH", "> FISH"),
            "reduced from 70% to 40%",
            "increased from 30% to 60%",
        ),
        ({"fish": 0.6}, ("< FISH", "< 0.5 * FISH"), "increased from 15% to 30%", "is now 60%"),
        (
            {"spell": 3},
            ("1, SPELL", "1, 10 + SPELL"),
            "reduced from 15 to 13 turns",
            "reduced by 40%",
        ),
    ],
)
def test_a_number_in_the_code_is_not_taken_for_the_quantity(project, change, code, true, false):
    write(**change)
    for file in Path().glob("*/game.py"):
        file.write_text(file.read_text().replace(*code))
    subject = "Fish chance" if "fish" in change else "Spell cooldown"
    first, second = check(f"- {subject} {true}\n- {subject} {false}\n").notes
    assert first["verdict"] != "contradicted"
    assert second["verdict"] != "confirmed"


@pytest.mark.parametrize("change", ["reduced from 7 to 5 seconds", "reduced by 2 seconds"])
def test_a_time_that_is_not_judged_excuses_nothing_if_it_went_the_other_way(project, change):
    write(spell=7)
    assert check(f"- Spell cooldown {change}.\n").status == 1


def test_a_note_that_declares_a_change_was_exercised_whatever_it_names(project):
    write(gold=25)
    [edit] = check("- Quieter music\n").edits
    [note] = check(f"- Life is kinder. [edit {edit['id']}]\n").notes
    assert (note["verdict"], len(note["declares"])) == ("exercised", 1)


def test_drafted_notes_are_confirmed_and_leave_nothing_undeclared(project):
    write(spell=3, mana=9, gold=25, bite=6)
    Path("notes.md").write_text("- Starting gold changed from 10 to 25.\n")
    drafted = playprobe.draft_notes("game.py", "old", "new", notes="notes.md", **OPTIONS)
    assert drafted.status == 0
    assert "Starting gold changed from 10 to 25." in drafted.text
    assert "Max mana changed from 6 to 9." in drafted.text
    report = check(drafted.text)
    assert [note["verdict"] for note in report.notes] == ["confirmed"] * 4
    assert report.status == 0


def test_the_command_prints_the_entry_alone(project, capsys):
    write(gold=25)
    assert main(["notes", "game.py", "--old", "old", "--new", "new", "--steps", "3000"]) == 0
    *headings, note = filter(None, capsys.readouterr().out.splitlines())
    assert headings == ["## Unreleased", "### Changed"]
    assert note.startswith("- Starting gold changed from 10 to 25. <!-- edit ")


def test_failures_come_first_and_notes_on_other_things_share_a_line(project, capsys):
    write(gold=25, mana=9)
    notes = ["Menu music is quieter", "Max mana is now 9", "New logo", "Starting gold is now 30"]
    Path("notes.md").write_text("".join(f"- {note}\n" for note in notes))
    main(["check", "game.py", "--old=old", "--new=new", "--notes=notes.md", "--steps=30000"])
    rows = [line.strip() for line in capsys.readouterr().out.splitlines() if line[2:3].strip()]
    assert rows[0].startswith("CONTRADICTED Starting gold")
    assert "not testable 2 notes: Menu music is quieter | New logo" in rows
