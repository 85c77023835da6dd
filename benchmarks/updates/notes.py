"""Patch notes for a seeded update: a few true ones, and some that only share words with an edit."""

import ast
import random
from dataclasses import replace

from .edit import Edit

_NUMBERS = (
    "{Place}: {thing} is now {new} (was {old}).",
    "{Way} {thing} for {place} from {old} to {new}.",
    "Balance: {place} {thing} {old} -> {new}",
    "We felt {place} was off, so its {thing} goes from {old} to {new}.",
    "{Thing} in {place} changed to {new}, previously {old}.",
)
_BONUS = (
    "New in {place}: {thing} gains an extra point at every multiple of {old}.",
    "Added a bonus to {thing} in {place}, whenever it reaches a multiple of {old}.",
)
_TRUE = {
    "value in code": _NUMBERS,
    "value in data": _NUMBERS,
    "moved boundary": (
        "Fixed an off-by-one in the {thing} limit of {place}.",
        "{Place} now treats the limit on {thing} differently.",
    ),
    "added bonus": _BONUS,
    "added function": _BONUS,
    "repeated call": ("{Place} now does {thing} twice.",),
    "added option": ("{Place} now also counts {old} as {thing}.",),
    "removed option": ("{Place} no longer counts {old} as {thing}.",),
    "added data": ("Added {old} to {place} ({thing}).", "{Place}: {thing} now includes {old}."),
    "removed data": (
        "Removed {old} from {place} ({thing}).",
        "{Place}: {thing} no longer includes {old}.",
    ),
    "removed statement": (
        "{Place} no longer triggers {thing}.",
        "Removed the {thing} effect from {place}.",
    ),
}
_DISTRACTORS = (
    "The {thing} indicator is now drawn in blue.",
    "New sound effects for {place}.",
    "The {thing} icon is now {number} pixels wider.",
    "{Place} runs about {number}0% faster on old laptops.",
    "Reduced the memory used to track {thing}.",
    "Refactored the code for {thing} in {place}.",
    "Fixed a typo in the help page on {place}.",
    "Smoother animation when {thing} changes.",
)
_DISTRACTORS_PER_UPDATE = 3


def with_notes(edits: list[Edit], chance: random.Random) -> tuple[list[Edit], list[str]]:
    """Gives a quarter of the changes a note, if that many have names that no other has."""
    changes = [edit for edit in edits if edit.changes]
    names = [(edit.place, edit.thing) for edit in changes]
    named = [edit for edit in changes if edit.place and len(edit.thing) > 2]
    fit = [e for e in named if e.variety in _TRUE and names.count((e.place, e.thing)) == 1]
    chosen = chance.sample(fit, min(len(fit), round(len(changes) / 4)))
    true = {edit: _filled(chance.choice(_TRUE[edit.variety]), edit) for edit in chosen}
    silent = [edit for edit in named if edit not in true] or named
    forms = chance.sample(_DISTRACTORS, _DISTRACTORS_PER_UPDATE) if silent else []
    notes = [*true.values(), *(_filled(form, chance.choice(silent)) for form in forms)]
    chance.shuffle(notes)
    return [replace(edit, note=true.get(edit, "")) for edit in edits], notes


def _filled(form: str, edit: Edit) -> str:
    old, new = (*edit.values, "", "")[:2]
    way = "Changed"
    if new and old not in ("True", "False"):
        way = "Raised" if ast.literal_eval(new) > ast.literal_eval(old) else "Lowered"
    names = {"place": edit.place, "thing": edit.thing}
    names |= {key.title(): name.capitalize() for key, name in names.items()}
    number = new if new.isdigit() and 0 < int(new) < 10 else "2"
    return form.format(**names, old=old, new=new, Way=way, number=number)
