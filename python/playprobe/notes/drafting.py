"""Writes, for a change that play has shown, a note that `check` can confirm."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from playprobe.edits.edit import Edit
from playprobe.notes.effects import Effect
from playprobe.notes.parsing import parse_claims
from playprobe.notes.terms import terms_of

Quantity = Literal["amount", "start", "limit", "steps", "rate"]
Heading = Literal["Added", "Changed", "Removed", "Fixed"]

_SIGNALS = ("done", "truncated")


@dataclass(frozen=True)
class Measurement:
    """An edit's own two numbers, as play bore them out. See verify/measurement.h."""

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
        for sentence in _numbers(measured):
            claims = parse_claims(sentence)
            told = [(each.kind, abs(each.old or 0), abs(each.new or 0)) for each in claims]
            if (
                told == [("number", abs(measured.old), abs(measured.new))]
                and not claims[0].condition
            ):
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


def _name(edits: Sequence[Edit], effects: Sequence[Effect]) -> str:
    """Other play may come to the edits by another action, and show them in another fact. So it
    takes a name that their code has too, and failing that, the name of that code."""
    shown = [_words(name) for effect in effects for name in _names(effect)]
    code = terms_of(*(name for edit in edits for name in (*edit.words, *edit.context)))
    places = [_words(edit.place.rpartition(".")[2]) for edit in edits if edit.place != edit.file]
    names = [*(name for name in shown if terms_of(name) <= code), *places, *shown]
    return next(filter(terms_of, names), shown[0] if shown else "the game")


def _numbers(measured: Measurement) -> Iterator[str]:
    deed, old, new = _words(measured.action).capitalize(), measured.old, measured.new
    thing = _words(re.sub(r"\.\d+", "", measured.fact).rpartition(".")[2])
    change = f"changed from {old:g} to {new:g}"
    if measured.quantity == "amount" and measured.fact == "reward":
        yield f'"{deed}" now gives {new:g} reward instead of {old:g}.'
    elif measured.quantity == "amount":
        verb = "gives" if old + new > 0 else "costs"
        yield f'"{deed}" now {verb} {abs(new):g} {thing} instead of {abs(old):g}.'
    elif measured.quantity == "start":
        yield f"Starting {thing} {change}."
    elif measured.quantity == "limit":
        yield f"Maximum {thing} {change}."
    elif measured.quantity == "steps":
        yield f"{thing.capitalize()} timer {change} steps."
    elif deed:
        yield f'"{deed}" chance changed from {100 * old:g}% to {100 * new:g}%.'


def _names(effect: Effect) -> Iterator[str]:
    facts = [name for name, *_ in effect.facts if name not in (*_SIGNALS, "reward")]
    yield from (re.sub(r"\.\d+", "", name) for name in facts)
    yield from filter(None, (effect.action, *effect.added, *effect.removed))
    yield from (name for name, *_ in effect.facts)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name))
