"""A patch note, and the claims that it makes about the game."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "added",
    "removed",
    "can_now",
    "does_now",
    "no_longer",
    "number",
    "crash_fixed",
    "changed",
    "detail",
]
Measure = Literal["", "cost", "gain", "damage", "health", "time", "chance", "limit", "reward"]


@dataclass(frozen=True)
class Claim:
    """One thing that a note says. "changed" says only that the subject changed somehow."""

    kind: Kind
    # The clause, with the parent bullet's subject put back and "it" resolved.
    text: str
    # The phrase that it is about, without articles.
    subject: str = ""
    # The game's deed as the note spells it ("mine", "Chopping"), never a light verb ("takes").
    verb: str = ""
    # What the deed is done to. For a number, its unit.
    object: str = ""
    measure: Measure = ""
    # A chance is a fraction of 1.
    old: float | None = None
    new: float | None = None
    # +1 for more and -1 for less.
    direction: int = 0
    # Part of an "added" note, so it can excuse no change to an existing rule.
    of_new_thing: bool = False
    # What was added to the old value, or what that was multiplied by.
    by: float | None = None
    times: float | None = None
    # The words that limit when it holds.
    condition: str = ""
    # For a range, its upper ends. `old` and `new` are then the lower ones.
    old_high: float | None = None
    new_high: float | None = None


@dataclass(frozen=True)
class Note:
    text: str
    section: str
    claims: tuple[Claim, ...]
    # The full hash, if the note is from a commit's message.
    commit: str = ""
    # The ids of the edits that the user has tied it to.
    ties: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notes:
    """The notes of one update. `notices` tell the user what was guessed or not found."""

    entries: list[Note]
    source: str
    notices: list[str]
