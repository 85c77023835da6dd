"""Tells whether a note that play left unjudged has the wrong numbers for its edit."""

import math
import re
from dataclasses import replace

from playprobe.notes.claim import Claim
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.effects import (
    amounts_of,
)
from playprobe.notes.matching.fitting import PER_STEP, RISES, TO_SCALE, Profile, shared_numbers
from playprobe.notes.matching.statements import Statement
from playprobe.notes.matching.terms import (
    MEASURE_TERMS,
    terms_of,
)

_SPEEDS = terms_of("speed rate fast faster slow slower")
_STEPS = terms_of(*lex.TIME_UNITS)


def is_misstated(statement: Statement, profile: Profile) -> bool:
    """Whether it says how a number changed, and the edit changes one in some other way."""
    claim = statement.claim
    if claim.kind == "number" and (
        _is_another_change(claim, profile) or _is_another_quantity(statement, profile)
    ):
        return True
    if claim.new is None or not profile.edit.new_numbers:
        return False
    if claim.new_high is not None:  # Code may give the number after the upper end.
        code = " ".join(piece.new for piece in profile.edit.pieces)
        numbers = {float(each) for each in re.findall(r"\d+(?:\.\d+)?", code)}
        return claim.new not in numbers or numbers.isdisjoint((claim.new_high, claim.new_high + 1))
    if claim.old and shared_numbers(statement, profile) == TO_SCALE:
        return False
    alone = replace(statement, claim=replace(claim, old=None), numbers=(claim.new,))
    return not shared_numbers(alone, profile)


def _is_another_quantity(statement: Statement, profile: Profile) -> bool:
    """Whether the note and the edit each name what is counted, and differently."""
    claim, edit = statement.claim, profile.edit
    amounts = [each for effect in profile.effects for each in amounts_of(effect) if each.in_both]
    if amounts and claim.measure in RISES:
        if all(each.rises != RISES[claim.measure] and each.fact != "reward" for each in amounts):
            return True
        unit = terms_of(claim.object) - MEASURE_TERMS["reward"] - MEASURE_TERMS["damage"]
        if unit and not unit & profile.terms:
            return True
    leaf = terms_of(edit.place.rpartition(".")[2])
    is_set = leaf <= terms_of(*(piece.new for piece in edit.pieces))
    usual = MEASURE_TERMS[claim.measure] | _STEPS
    unwritten = terms_of(claim.subject, claim.object) - profile.terms - usual
    return is_set and bool(leaf - statement.terms - usual) and bool(unwritten)


def _is_another_change(claim: Claim, profile: Profile) -> bool:
    is_sized = (claim.by, claim.times) != (None, None)
    written = list(zip(profile.edit.old_numbers, profile.edit.new_numbers, strict=False))
    amounts = (each for effect in profile.effects for each in amounts_of(effect) if each.in_both)
    if claim.measure in PER_STEP and (pairs := [(each.old, each.new) for each in amounts]):
        # A limit may have cut the amount short, but cannot have turned the change around.
        if claim.direction and all((abs(b) - abs(a)) * claim.direction < 0 for a, b in pairs):
            return True
        written += pairs
    elif _SPEEDS & (profile.terms | terms_of(claim.text)):  # One may count a time, and one a speed.
        written += [(new, old) for old, new in written]
    else:
        rates = [effect.rates for effect in profile.effects if effect.rates]
        ways = rates if rates and claim.measure == "chance" else written
        if (
            claim.direction
            and ways
            and all((abs(b) - abs(a)) * claim.direction < 0 for a, b in ways)
        ):
            return True
    return is_sized and bool(written) and not any(_is_its_size(claim, *each) for each in written)


def _is_its_size(claim: Claim, old: float, new: float) -> bool:
    """As near as a percentage, or a whole number that was multiplied, is ever rounded."""
    old, new = abs(old), abs(new)
    if claim.times is None:
        return math.isclose(new - old, claim.by or 0, rel_tol=1e-3)
    implied = old * claim.times
    is_near = any(
        abs(new - implied) < (step / 2 - 1e-9) * old
        and math.isclose(round(claim.times / step) * step, claim.times)
        for step in (0.01, 0.05, 0.1)
    )
    is_near |= math.isclose(new, implied, rel_tol=1e-3) or new in (
        math.floor(implied),
        math.floor(implied + 0.5),
    )
    return is_near and (new - old) * (claim.times - 1) > 0
