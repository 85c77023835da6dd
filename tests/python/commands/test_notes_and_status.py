"""What a note may and may not do to the exit status."""

from pathlib import Path

import pytest

import playprobe

GAME = """\
import random
FISH_CHANCE = {}
class Game:
    actions = ["fish", "rest"]
    def reset(self, seed): self.dice, self.fish, self.turn = random.Random(seed), 0, 0
    def step(self, action):
        self.turn += 1
        if action == "fish" and self.dice.random() < FISH_CHANCE:
            self.fish += 1
    def facts(self): return {{"fish": self.fish, "done": self.turn >= 10}}
"""


def check(note, **options):
    for version, chance in (("old", 0.3), ("new", 0.05)):
        Path(version).mkdir(exist_ok=True)
        Path(version, "game.py").write_text(GAME.format(chance))
    Path("notes.md").write_text(f"- {note}\n")
    options |= {"notes": "notes.md", "steps": 2000, "jobs": 1, "html": False}
    return playprobe.check("game.py", "old", "new", **options)


@pytest.mark.parametrize(
    ("value", "status"),
    [("5% instead of 30%", 0), ("5%", 0), ("60% instead of 30%", 1), ("60%", 1)],
)
def test_a_wrong_number_that_play_cannot_judge_excuses_nothing(project, value, status):
    assert check(f"The chance to catch a fish is now {value}.").status == status


def test_accepting_a_change_clears_the_note_that_denied_it(project):
    report = check("No gameplay changes.")
    assert report.notes[0]["verdict"] == "contradicted"
    playprobe.accept(report.findings[0].id, reason="Meant")
    Path("playprobe-accepted.yaml").rename(accepted := Path("new/playprobe-accepted.yaml"))
    again = check("No gameplay changes.", accepted=accepted, fail_on="contradicted,not_reached")
    assert again.status == 0
    assert {edit["status"] for edit in again.edits} == {"changes_play", "not_play"}
