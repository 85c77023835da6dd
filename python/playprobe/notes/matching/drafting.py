"""Writes, for a change that play has shown, a note that `check` can confirm."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from playprobe.edits.edit import Edit
from playprobe.notes.claim import Claim, Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.parsing import parse_claims
from playprobe.notes.matching.effects import Effect
from playprobe.notes.matching.meeting import Meant, Meeting
from playprobe.notes.matching.terms import MEASURE_TERMS, terms_of

Quantity = Literal["amount", "start", "limit", "steps", "rate"]
Heading = Literal["Added", "Changed", "Removed", "Fixed"]

_MEASURES = {
    "start": ("", "health"),
    "limit": ("limit",),
    "steps": ("time", "health"),
    "rate": ("chance",),
}
_SIGNALS = ("done", "truncated")


@dataclass(frozen=True)
class Measurement:
    """An edit's own two numbers, as play bore them out. See verify/triage/measurement.h."""

    quantity: Quantity
    action: str
    fact: str
    old: float
    new: float


@dataclass(frozen=True)
class Draft:
    heading: Heading
    sentence: str


def draft(
    edits: Sequence[Edit], effects: Sequence[Effect], measurements: Sequence[Measurement]
) -> Draft:
    """The most exact sentence that reads back as what it means."""
    for measured in measurements:
        for sentence in (*_by_code(edits, measured), *_by_play(measured)):
            if _tells(parse_claims(sentence), measured):
                return Draft("Changed", sentence)
    for effect in effects:
        if effect.fixed_fault and effect.action:
            return Draft("Fixed", f'Fixed a crash in "{_words(effect.action)}".')
        if (
            not effect.action
            and bool(effect.added) != bool(effect.removed)
            and terms_of(*effect.added, *effect.removed)
        ):
            verb: Heading = "Added" if effect.added else "Removed"
            return Draft(verb, f'{verb} "{_words(min(effect.added or effect.removed))}".')
    return Draft("Changed", f'Changed how "{_name(edits, effects)}" works.')


def _tells(claims: Sequence[Claim], measured: Measurement) -> bool:
    if [(each.kind, each.condition) for each in claims] != [("number", "")]:
        return False
    claim, quantity = claims[0], measured.quantity
    if quantity == "amount":
        is_timer = terms_of(claim.subject) <= terms_of(measured.fact)
        rising = ("gain", "reward", *["time"] * is_timer)
        fits = claim.measure in (rising if measured.old + measured.new > 0 else ("cost", "damage"))
        fits |= measured.fact == "reward" == claim.measure
    else:
        fits = claim.measure in _MEASURES[quantity]
    told = (abs(claim.old or 0), abs(claim.new or 0))
    return fits and all(map(math.isclose, told, (abs(measured.old), abs(measured.new))))


def _by_code(edits: Sequence[Edit], measured: Measurement) -> Iterator[str]:
    """`monsters.troll.damage` says what a number is better than any fact does."""
    path = edits[0].place.split(".")[-2:] if len(edits) == 1 else []
    names = [_words(each).lower() for each in path]
    names.sort(key=lambda name: lex.singular(name.rpartition(" ")[2]) in lex.ATTRIBUTES)
    old, new = (
        f"{100 * x:g}%" if measured.quantity == "rate" else f"{abs(x):g}"
        for x in (measured.old, measured.new)
    )
    name = re.sub(r"^(?:start|init|initial) ", "starting ", lex.singular(" ".join(names)))
    sentence = f"{name.capitalize()} changed from {old} to {new}."
    if names and measured.old * measured.new >= 0:
        meant = Meeting(edits).meant(Note(sentence, "", parse_claims(sentence)))
        yield from [sentence] * (meant == [Meant((0,), True)])


def _name(edits: Sequence[Edit], effects: Sequence[Effect]) -> str:
    """Other play may come to the edits by another action, and show them in another fact. So it
    takes a name that their code has too, and failing that, the name of that code."""
    shown = [_words(name) for effect in effects for name in _names(effect)]
    code = terms_of(*(name for edit in edits for name in (*edit.words, *edit.context)))
    places = [_words(edit.place.rpartition(".")[2]) for edit in edits if edit.place != edit.file]
    names = [*(name for name in shown if terms_of(name) <= code), *places, *shown]
    return next(filter(terms_of, names), shown[0] if shown else "the game")


def _by_play(measured: Measurement) -> Iterator[str]:
    deed, old, new = _words(measured.action).capitalize(), measured.old, measured.new
    thing = _words(re.sub(r"\.\d+", "", measured.fact).rpartition(".")[2])
    change = f"changed from {old:g} to {new:g}"
    if measured.quantity == "amount" and measured.fact == "reward":
        yield f'"{deed}" now gives {new:g} reward instead of {old:g}.'
    elif old * new < 0:
        return
    elif measured.quantity == "amount" and old < 0 and terms_of(thing) & MEASURE_TERMS["health"]:
        yield f'"{deed}" now deals {-new:g} damage instead of {-old:g}.'
    elif measured.quantity == "amount":
        verb = "gives" if old + new > 0 else "costs"
        yield f'"{deed}" now {verb} {abs(new):g} {thing} instead of {abs(old):g}.'
    elif measured.quantity == "start":
        yield f"Starting {thing} {change}."
    elif measured.quantity == "limit":
        yield f"Maximum {thing} {change}."
    elif measured.quantity == "steps":
        yield f"{thing.capitalize()} timer {change} steps."


def _names(effect: Effect) -> Iterator[str]:
    facts = [name for name, *_ in effect.facts if name not in (*_SIGNALS, "reward")]
    yield from (re.sub(r"\.\d+", "", name) for name in facts)
    yield from filter(None, (effect.action, *effect.added, *effect.removed))
    yield from (name for name, *_ in effect.facts)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name))
