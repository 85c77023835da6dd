"""Notes are read as their writers meant them, and never as more than they say."""

from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from playprobe.notes import Claim, parse_claims, read_notes

HERE = Path(__file__).parent
LINES = (HERE / "phrasings.txt").read_text(encoding="utf-8").splitlines()
TABLE = dict(line.split("  ==  ") for line in LINES if line and not line.startswith("#"))
WORDS = sorted({word for note in TABLE for word in note.split()} | set("()[]:,.%-+\n\0"))


def brief(claim: Claim) -> str:
    parts = [f"{claim.kind}{'*' if claim.of_new_thing else ''}({claim.subject})"]
    parts += [claim.verb and f"verb={claim.verb}", claim.object and f"object={claim.object}"]
    parts.append(claim.measure)
    if (claim.old, claim.new) != (None, None):
        ends = ((claim.old, claim.old_high), (claim.new, claim.new_high))
        parts.append(">".join("-".join(f"{n:g}" for n in x if n is not None) for x in ends))
    parts += [claim.by and f"{claim.by:+g}", claim.times and f"x{claim.times:g}"]
    parts.append({1: "up", 0: "", -1: "down"}[claim.direction])
    parts.append(claim.condition and f"[{claim.condition}]")
    return " ".join(filter(None, parts))


@pytest.mark.parametrize("note", TABLE)
def test_a_phrasing_gives_its_claims(note):
    section, _, text = note.rpartition(" @ ")
    assert ("; ".join(map(brief, parse_claims(text, section))) or "nothing") == TABLE[note]


@pytest.mark.parametrize("game", ["kitchen", "blockworld"])
def test_every_note_of_a_built_in_game_is_in_the_table(game):
    notes = read_notes(HERE.parents[2] / "envs/builtin" / game / "CHANGELOG.md", "1", "4").entries
    assert len(notes) >= 10
    for note in notes:
        heading = note.section.rpartition(" / ")[2]
        assert "; ".join(map(brief, note.claims)) == TABLE[f"{heading} @ {note.text}"]


def test_a_claims_text_has_its_subject_put_back():
    assert parse_claims("Zombies: Now deal 3 damage.")[0].text == "Zombies now deal 3 damage"
    assert parse_claims("Added the shield. It blocks attacks.")[1].text == "shield blocks attacks"


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=25), st.sampled_from(WORDS))
def test_any_text_gives_sound_claims(words, section):
    for claim in parse_claims(" ".join(words), section):
        if claim.kind == "number":
            assert claim.subject
            assert claim.new is not None or claim.direction


@pytest.mark.timeout(60)
@seed(2)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from([*WORDS, " "]), min_size=1, max_size=4), st.sampled_from(["", " "]))
def test_a_long_hostile_line_is_read_in_bounded_time(words, gap):
    line = (gap.join(words) + gap) * 50_000
    for text in (line, line[:399], f"Added {line[:390]}!", f"Fixed {line[:380]} crash"):
        assert len(parse_claims(text, text)) <= 1000
