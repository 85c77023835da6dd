"""The four parts of a turn's score, and the six symptoms."""

from dataclasses import replace
from pathlib import Path

import pytest

from playprobe.formats.scene import CallCounts, Scene
from playprobe.playtesting import totals
from playprobe.playtesting.symptoms import find_symptoms
from playprobe.playtesting.transcript import Transcript


def prose(number, words=200):
    letters = str(number).translate(str.maketrans("0123456789", "abcdefghij"))
    return "The rusty lantern falls. " + " ".join(f"{letters}z{'q' * n}" for n in range(words - 4))


def sound(number):
    return Scene(
        narration=prose(number),
        replies={"ida": "Mark my words, it falls."},
        beats=[f"beat {number}"],
        chapter=f"chapter {number // 5}",
        memories={"ida": "Ida saw the lantern fall."},
        voices={"ida": ["mark my words"]},
        calls=[CallCounts("narrator", True, True)],
    )


def played(count=1, **changes):
    record = Transcript(Path("transcript.jsonl"))
    record.add(0, None, "opening", Scene(chapter=changes.get("chapter", "chapter 0")))
    for number in range(1, count + 1):
        record.add(0, f"input {number}", "given", replace(sound(number), **changes))
    return record.turns


@pytest.mark.parametrize(
    ("changes", "score"),
    [
        ({}, 1),
        ({"narration": prose(1, 150)}, 1),
        ({"narration": prose(1, 300)}, 1),
        ({"narration": prose(1, 75)}, 0.85),
        ({"narration": prose(1, 450)}, 0.85),
        ({"narration": prose(1, 700)}, 0.7),
        ({"calls": [CallCounts("narrator", True, True), CallCounts("judge", False, True)]}, 0.8),
        ({"replies": {"ida": "Hello, my words are few."}}, 0.7),
        ({"voices": {"ida": 'She is grim, and says "so it goes".'}}, 0.7),
        ({"voices": {"ida": "Ida is fond of words."}}, 1),
        ({"memories": {"ida": "Ida once baked bread."}}, 0.8),
        ({"narration": ""}, 0),
    ],
)
def test_each_part_has_its_weight(changes, score):
    assert played(**changes)[1].score == pytest.approx(score)


def test_what_a_game_lacks_is_left_out():
    bare = {"replies": None, "memories": None, "calls": [], "narration": prose(1, 30)}
    assert totals.scores(played(**bare)) == {"composite": 0.2, "narration": 0.2}
    assert "personality" not in totals.scores(played(voices=None))
    assert "parsing" not in totals.scores(played(calls=[CallCounts("narrator")]))


@pytest.mark.parametrize(
    ("changes", "symptom"),
    [
        ({"narration": " "}, "empty_narration"),
        ({"calls": [CallCounts("judge", False, True)]}, "malformed_replies"),
        ({"narration": prose(1)}, "repetitive_narration"),
        ({"replies": {"ida": "Good day."}}, "broken_voice"),
        ({"beats": []}, "no_beats"),
        ({"chapter": "one"}, "stuck_chapter"),
    ],
)
def test_each_symptom_fires_alone(changes, symptom):
    [found] = find_symptoms(played(12, **changes))
    assert found.name == symptom
    assert found.likely_cause and found.evidence


def test_a_sound_game_has_no_symptom_and_nor_has_one_without_the_parts():
    assert not find_symptoms(played(30))
    assert not find_symptoms(played(30, beats=None, chapter=None, replies=None, calls=[]))
    assert not find_symptoms(played(3, beats=[], chapter="one"))
