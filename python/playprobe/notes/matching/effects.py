"""What an edit was measured to do to play."""

from dataclasses import dataclass
from typing import NamedTuple

from playprobe.notes.matching.terms import Terms, terms_of


@dataclass(frozen=True)
class Effect:
    """One distinct thing that undoing edits changes, measured on one step from the same state."""

    action: str  # Empty at the start.
    # The name, and the value before the step, after it without the edit, and after it with it.
    facts: tuple[tuple[str, object, object, object], ...] = ()
    moved: tuple[str, ...] = ()  # Other facts, which the step changed alike in both.
    old_text: str = ""
    new_text: str = ""
    added: tuple[str, ...] = ()  # Actions that only the new version lists, or allows next.
    removed: tuple[str, ...] = ()
    fixed_fault: str = ""  # A fault that shows only without the edit.
    any_action: bool = False  # The same difference shows after many different actions.
    rates: tuple[float, float] | None = None  # The old and new odds.


@dataclass(frozen=True)
class Change:
    """Edits that change play, several if they matter only together. Simplest effect first."""

    edits: tuple[int, ...]
    effects: tuple[Effect, ...]


class Amount(NamedTuple):
    """How far a step moved a fact, without the edit and with it."""

    fact: str
    old: float
    new: float

    @property
    def in_both(self) -> bool:
        """Whether both versions did the deed, so that only its size differs."""
        return self.old * self.new > 0

    @property
    def rises(self) -> bool:
        return self.old + self.new > 0


def amounts_of(effect: Effect) -> list[Amount]:
    return [
        Amount(name, old - before, new - before)
        for name, before, old, new in effect.facts
        if isinstance(before, int | float)
        and isinstance(old, int | float)
        and isinstance(new, int | float)
    ]


def action_terms(effect: Effect) -> Terms:
    return frozenset() if effect.any_action else terms_of(effect.action)


def differing_terms(effect: Effect) -> Terms:
    """The names of what differs: facts, their values where those are words, and actions."""
    names = [part for fact in effect.facts for part in fact if isinstance(part, str)]
    printed = terms_of(effect.old_text) ^ terms_of(effect.new_text)
    return terms_of(*names, *effect.added, *effect.removed, effect.fixed_fault) | printed


def step_terms(effect: Effect) -> Terms:
    """Every name that the step involves."""
    alike = terms_of(*effect.moved, effect.old_text, effect.new_text)
    return action_terms(effect) | differing_terms(effect) | alike
