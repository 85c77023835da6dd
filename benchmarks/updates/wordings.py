"""True and false notes on a changed number, in the wordings that studios use."""

import random
from collections.abc import Iterator
from dataclasses import replace

from .number_changes import Change

EACH = 4  # True notes for a change, and as many false ones.
_VERBS = {"cost": "costs", "yield": "gives", "damage": "deals", "health": "has"}


def notes_on(change: Change) -> dict[str, bool]:
    """Each as lines of a Markdown list, with whether it is true."""
    chance = random.Random(change.text)
    notes = dict.fromkeys(chance.sample([*_wordings(change)], EACH), True)
    old, new = change.old, change.new
    least = 0.1 if change.noun == "chance" else 1
    lies = [  # Too far, the other way, another thing, and another size.
        replace(change, new=new + 2 * (new - old) if new > old else new // 2 or 2 * old + new),
        replace(change, old=new, new=old),
        replace(change, thing=change.other) if change.other else replace(change, new=3 * old + new),
        replace(change, new=old + new + least),
    ]
    true = set(_wordings(change))
    for lie in lies:
        notes[chance.choice([x for x in _wordings(lie) if x not in true and x not in notes])] = (
            False
        )
    return notes


def _wordings(change: Change) -> Iterator[str]:
    old, new, noun, thing = change.old, change.new, change.noun, change.thing
    is_chance, up = noun == "chance", new > old
    was, now = (f"{100 * x:g}%" if is_chance else f"{x:g}" for x in (old, new))
    unit, when = (f" {x}" * bool(x) for x in (change.unit, change.condition))
    head, went = f"{thing.capitalize()} {noun}{when}", "increased" if up else "reduced"
    step = f"{abs(new - old):g}"
    yield f"- {head} {went} from {was} to {now}{unit}."
    yield f"- {head}: {was} \u21d2 {now}"
    yield f"- {thing.capitalize()}\n  - {noun.capitalize()}{when} is now {now}{unit} (was {was})."
    yield f"- {went.capitalize()} {thing} {noun}{when} to {now}{unit}."
    yield f"- {head} {'raised' if up else 'lowered'}."
    if not is_chance:
        yield f"- {head} {went} by {step}{unit}."
    if old and new / old in (0.5, 2, 3):
        yield f"- {head} { {0.5: 'halved', 2: 'doubled', 3: 'tripled'}[new / old] }."
    elif old and new and not is_chance:
        yield f"- {head} {went} by {abs(new / old - 1):.0%}."
    if verb := _VERBS.get(noun):
        counted = f"{unit or f' {noun}'}{when}"
        does = f"- {thing.capitalize()} now {verb}"
        yield f"{does} {now}{counted}, {'up' if up else 'down'} from {was}."
        yield f"{does} {step} {'more' if up else 'less'}{counted}."
