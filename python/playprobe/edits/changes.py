"""Compares two trees, for the changes between them and a plan for mixing the two."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from playprobe.edits.aligning import ALIKE, Swap, align, likeness
from playprobe.edits.tree import Group, Source, Span, Unit


@dataclass(eq=False)
class Side:
    """What a change covers in one version."""

    source: Source
    units: Sequence[Unit]
    tokens: Sequence[int]
    spans: Sequence[Span]
    group: Group | None = None
    index: int = 0  # If it has no units: how many of the group's come before the gap.

    @property
    def unit(self) -> Unit:
        """Its first unit, or the one around the gap."""
        if self.units:
            return self.units[0]
        assert self.group
        return self.group.owner

    @property
    def texts(self) -> list[str]:
        return [self.source.texts[token] for token in self.tokens]

    @property
    def line(self) -> int:
        if self.spans:
            return self.source.line(self.spans[0][0])
        assert self.group
        units = self.group.units
        if self.index < len(units):
            return self.source.line(units[self.index].start)
        return self.source.line(units[-1].end if units else self.group.inside[0])


@dataclass(eq=False)
class Change:
    """One difference that can be undone and leave a file that parses."""

    file: str
    # Whole units; a unit apart from its groups; a unit's place in its group; a name; a file.
    kind: Literal["units", "header", "order", "rename", "file"]
    old: Side | None = None  # A file has no sides.
    new: Side | None = None
    names: tuple[str, str] = ("", "")  # Of a rename.
    scope: str = ""  # The function that a rename keeps within.
    ties: list[Change] = field(default_factory=list)  # It makes no sense without these.


@dataclass(eq=False)
class Pair:
    """A unit of both versions, with differences inside."""

    old: Unit
    new: Unit
    header: Change | None
    groups: list[tuple[Group, Group, list[Slot]]]


@dataclass(eq=False)
class Slot:
    """A place in a group, which holds `old` if its change is undone and otherwise `new`."""

    old: Sequence[Unit | Pair]
    new: Sequence[Unit | Pair]
    change: Change | None = None


def compare(old: Source, new: Source) -> tuple[Pair | None, list[Change]]:
    """No pair means that the files have no shape in common."""
    changes: list[Change] = []
    return _pair(old.root, new.root, changes), changes


def _pair(old: Unit, new: Unit, changes: list[Change]) -> Pair | None:
    """None if the one can only replace the other whole."""
    if old.kind != new.kind or (old.name != new.name and old.is_entry and not old.blocks):
        return None
    is_same = old.name == new.name != "" or not old.group or likeness(old, new) >= ALIKE
    for before, after in ((old.groups, new.groups), (old.blocks, new.blocks)):
        if not before or [_shape(g) for g in before] != [_shape(g) for g in after]:
            continue
        parts = _parts(old, before), _parts(new, after)
        keys = [
            [unit.source.texts[tokens.start : tokens.stop] for tokens, _ in each]
            for unit, each in zip((old, new), parts, strict=True)
        ]
        differing = [at for at, (a, b) in enumerate(zip(*keys, strict=True)) if a != b]
        if differing and not (is_same and (before == old.blocks or _is_tall(new))):
            continue
        alignments = [align(a.units, b.units) for a, b in zip(before, after, strict=True)]
        if not all(map(_can_mix, before, after, (steps for steps, _ in alignments))):
            continue
        header = None
        if differing:
            was, now = (
                Side(
                    unit.source,
                    [unit],
                    [token for at in differing for token in each[at][0]],
                    [_trimmed(unit.source, each[at][1]) for at in differing],
                )
                for unit, each in zip((old, new), parts, strict=True)
            )
            changes.append(header := Change(new.source.file, "header", was, now))
        groups = [
            (a, b, _slots(a, b, *alignment, changes))
            for a, b, alignment in zip(before, after, alignments, strict=True)
        ]
        return Pair(old, new, header, groups)
    return None


def _is_tall(unit: Unit) -> bool:
    return not unit.blocks and len(unit.source.lines((unit.start, unit.end))) > 2


def _shape(group: Group) -> str:
    is_code = group.style == "block" and not group.owner.source.language.is_data
    return "block" if is_code else group.kind


def _parts(unit: Unit, groups: Sequence[Group]) -> list[tuple[range, Span]]:
    """What lies around the groups."""
    starts = [(unit.first, unit.start), *((group.last, group.end) for group in groups)]
    ends = [*((group.first, group.start) for group in groups), (unit.last, unit.end)]
    return [(range(a, b), (x, y)) for (a, x), (b, y) in zip(starts, ends, strict=True)]


def _trimmed(source: Source, span: Span) -> Span:
    text = source.content[span[0] : span[1]]
    start = span[1] - len(text.lstrip())
    return start, start + len(text.strip())


def _can_mix(old: Group, new: Group, steps: Sequence[Swap]) -> bool:
    """Whether every mix of their units parses and makes sense."""
    kept = [step for step in steps if step.old and step.new]
    if new.style == "branches":
        # With a condition turned round, its branches swap, and no part of that works alone.
        bodies = [[_body(unit) for unit in group.units] for group in (old, new)]
        is_turned = len(old.units) == 2 and bodies[0] == bodies[1][::-1] != bodies[1]
        return not is_turned and any(step.new[0].role != "else" for step in kept)
    if new.style == "imports":
        return bool(kept) and all("*" not in unit.key for unit in (*old.units, *new.units))
    if new.style == "arguments":
        # An argument means what it does by its place, so only those with names come and go.
        loose = (unit for step in steps if step not in kept for unit in (*step.old, *step.new))
        is_level = all(step.old[0].name == step.new[0].name for step in kept)
        return is_level and all(unit.name for unit in loose)
    return True


def _body(branch: Unit) -> list[str]:
    return branch.source.texts[branch.head.stop : branch.last]


def _side(group: Group, units: Sequence[Unit], index: int) -> Side:
    tokens = [token for unit in units for token in range(unit.first, unit.last)]
    spans = [(units[0].start, units[-1].end)] if units else []
    return Side(group.owner.source, units, tokens, spans, group, index)


def _slots(
    old: Group, new: Group, steps: Sequence[Swap], moved: dict[Unit, Unit], changes: list[Change]
) -> list[Slot]:
    file = new.owner.source.file
    slots: list[Slot] = []
    moves: dict[Unit, tuple[Change, Slot]] = {}
    a = b = 0

    def slot_of(before: Sequence[Unit], after: Sequence[Unit]) -> Slot:
        if len(before) == len(after) == 1:
            if before[0].key == after[0].key:
                return Slot(after, after)
            if pair := _pair(before[0], after[0], changes):
                return Slot([pair], [pair])
        changes.append(Change(file, "units", _side(old, before, a), _side(new, after, b)))
        return Slot(before, after, changes[-1])

    for step in steps:
        unit = (step.old or step.new)[0]
        if unit not in moved:
            slots.append(slot_of(step.old, step.new))
        else:
            before, after = (unit, moved[unit]) if step.old else (moved[unit], unit)
            if after not in moves:
                order = Change(file, "order", _side(old, [before], a), _side(new, [after], b))
                changes.append(order)
                moves[after] = order, slot_of([before], [after])
            order, inner = moves[after]
            held = [Moved(before, after, None, [], inner)]
            slots.append(Slot(held, [], order) if step.old else Slot([], held, order))
        a, b = a + len(step.old), b + len(step.new)

    # Undoing either of two like neighbours gives the same file, so nothing can tell them apart.
    for one, other in pairwise(slot.change for slot in slots):
        if one and other and _come_or_go_alike(one, other):
            other.ties.append(one)

    # Half of a new order would be neither version.
    is_shuffled = Counter(u.key for u in old.units) == Counter(u.key for u in new.units)
    tied = [order for order, _ in moves.values()]
    if is_shuffled and new.style != "block":
        tied = [slot.change for slot in slots if slot.change]
    elif is_shuffled:  # Statements that swapped places, whatever else moved.
        tied += [s.change for s in slots if s.change and s.old and s.new]
    for change in tied[1:]:
        change.ties.append(tied[0])
    return slots


def _come_or_go_alike(one: Change, other: Change) -> bool:
    ours, theirs = ([side and side.texts for side in (c.old, c.new)] for c in (one, other))
    return one.kind == other.kind == "units" and ours == theirs and not all(ours)


@dataclass(eq=False)
class Moved(Pair):
    """A unit that stands in one of two slots. `inner` says what it holds there."""

    inner: Slot
