"""Decides which unit of an old group became which unit of the new one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from playprobe.edits.tree import Unit

ALIKE = 0.5
_ALIKE_UNDER_ANOTHER_NAME = 0.65
_MAX_COMPARISONS = 10_000
_LONG = 1000


class Swap(NamedTuple):
    """Old units that became new ones. Either side may be empty."""

    old: Sequence[Unit]
    new: Sequence[Unit]


def likeness(old: Unit, new: Unit) -> float:
    shared = len(old.vocabulary & new.vocabulary)
    return 2 * shared / (len(old.vocabulary) + len(new.vocabulary) or 1)


def align(old: Sequence[Unit], new: Sequence[Unit]) -> tuple[list[Swap], dict[Unit, Unit]]:
    """The steps in order, and for each unit that moved, itself in the other version.

    A unit that moved is in two steps, as a removal and as an addition.
    """
    counts = Counter(unit.name for unit in old), Counter(unit.name for unit in new)
    unique = {name for name in counts[0] if name and counts[0][name] == counts[1][name] == 1}
    before, after = (
        [u.name if u.name in unique else f"\0{u.key}" for u in us] for us in (old, new)
    )
    in_place = [Swap([a], [b]) for a, b in zip(old, new, strict=False)]
    differing = [at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b]
    is_even = len(old) == len(new) and all(
        old[at].name not in unique and new[at].name not in unique for at in differing
    )
    # In a row of numbers, the place is the meaning.
    if is_even and all(_is_number(old[at]) and _is_number(new[at]) for at in differing):
        return in_place, {}
    runs = SequenceMatcher(None, before, after, autojunk=len(new) > _LONG).get_matching_blocks()
    is_even = is_even and len(differing) <= len(old) - sum(run.size for run in runs)
    if is_even and all(_fit(old[at], new[at]) for at in differing):
        return in_place, {}

    matched = {unit for run in runs for unit in old[run.a : run.a + run.size]}
    by_name = {unit.name: unit for unit in new}
    moved = {u: by_name[u.name] for u in old if u.name in unique and u not in matched}
    moved |= {there: here for here, there in moved.items()}
    steps: list[Swap] = []
    a = b = 0
    for run in runs:
        gone, come = old[a : run.a], new[b : run.b]
        steps += (Swap([unit], []) for unit in gone if unit in moved)
        steps += (Swap([], [unit]) for unit in come if unit in moved)
        stayed = [u for u in gone if u not in moved], [u for u in come if u not in moved]
        steps += _align_gap(*stayed)
        a, b = run.a + run.size, run.b + run.size
        steps += (Swap([x], [y]) for x, y in zip(old[run.a : a], new[run.b : b], strict=True))
    return _in_order(steps) if moved else steps, moved


def _in_order(steps: list[Swap]) -> list[Swap]:
    """Puts the halves of moves among the other steps, so that each side reads in its own order."""
    olds = sorted((step for step in steps if step.old), key=lambda step: step.old[0].index)
    news = sorted((step for step in steps if step.new), key=lambda step: step.new[0].index)
    ordered, at = [], 0
    for step in news:
        while step.old and olds[at] is not step:
            ordered.append(olds[at])
            at += 1
        at += bool(step.old)
        ordered.append(step)
    return ordered + olds[at:]


def _is_number(unit: Unit) -> bool:
    return (
        unit.is_entry
        and unit.last - unit.first <= 2
        and "number" in (unit.source.kinds[unit.first : unit.last])
    )


def _fit(old: Unit, new: Unit) -> float:
    """How alike two units are, or 0 if one is not taken to have become the other."""
    if old.kind != new.kind or old.role != new.role or old.role == "import":
        return 0
    shorter, longer = sorted((old.key, new.key), key=len)
    if old.blocks and new.blocks and shorter != longer and shorter in longer:
        return 0  # One was wrapped in the other.
    score = likeness(old, new)
    return score if score >= (ALIKE if old.name == new.name else _ALIKE_UNDER_ANOTHER_NAME) else 0


def _align_gap(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[Swap]:
    a = b = 0
    for x, y in _best_pairs(old, new):
        yield from _leftovers(old[a:x], new[b:y])
        yield Swap([old[x]], [new[y]])
        a, b = x + 1, y + 1
    yield from _leftovers(old[a:], new[b:])


def _best_pairs(old: Sequence[Unit], new: Sequence[Unit]) -> list[tuple[int, int]]:
    """The pairs, in order, with the most likeness in all."""
    if not old or not new:
        return []
    # In a large gap, only pairs near the diagonal are tried.
    reach = max(_MAX_COMPARISONS // len(old) // 2, 2)
    best: dict[tuple[int, int], tuple[float, tuple[int, int] | None]] = {}
    # For each count of new units, the best chain of pairs that uses only those.
    chains: list[tuple[float, tuple[int, int] | None]] = [(0, None)] * (len(new) + 1)
    filled = 0
    for x, unit in enumerate(old):
        middle = x * len(new) // len(old)
        low, high = max(middle - reach, 0), min(middle + reach + 1, len(new))
        chains[filled + 1 : high + 1] = [chains[filled]] * (high - filled)
        filled = high
        previous = chains[low:high]
        for y in range(low, high):
            if score := _fit(unit, new[y]):
                total, last = previous[y - low]
                best[x, y] = (total + score, last)
                if total + score > chains[y + 1][0]:
                    chains[y + 1] = (total + score, (x, y))
            if chains[y][0] > chains[y + 1][0]:
                chains[y + 1] = chains[y]
    pairs, pair = [], chains[filled][1]
    while pair:
        pairs.append(pair)
        pair = best[pair][1]
    return pairs[::-1]


def _leftovers(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[Swap]:
    units = [*old, *new]
    stand_alone = any(unit.name or unit.role for unit in units)
    if old and new and not stand_alone:
        if len(old) == len(new) and (len(old) == 1 or units[0].is_entry):
            yield from (Swap([a], [b]) for a, b in zip(old, new, strict=True))
            return
        if not units[0].is_entry and units[0].kind != "branch":
            yield Swap(old, new)  # A rewrite, of which half would be neither version.
            return
    if units and all(unit.kind == "row" and not unit.name for unit in units):
        yield Swap(old, new)
        return
    yield from (Swap([unit], []) for unit in old)
    yield from (Swap([], [unit]) for unit in new)
