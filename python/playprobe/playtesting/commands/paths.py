"""Where each input has led from each place. Some lead elsewhere by chance, or in the dark."""

import heapq
from collections import Counter
from typing import NamedTuple

_LEAST_CHANCE = 0.1  # A door that has been locked in most games may be open in this one.
_FLUKE = 6  # Tries, of which only one led there.
_TRIES = 2  # In one game, until something has been done. Whatever was in the way may have gone.


class Walk(NamedTuple):
    cost: float  # In steps, and more for those that often fail.
    first: str  # Its first input,
    leads_to: str  # and where that should lead.


class Paths:
    def __init__(self) -> None:
        self._ends: dict[str, dict[str, Counter[str]]] = {}  # By place and input.
        self._failed: Counter[tuple[str, str]] = Counter()  # From one place to another.

    def note(self, place: str, said: str, end: str) -> None:
        own = self._ends.setdefault(place, {})
        if end != place or said in own:
            own.setdefault(said, Counter())[end] += 1

    def ends(self, place: str | None, said: str) -> Counter[str]:
        return self._ends.get(place or "", {}).get(said) or Counter()

    def fail(self, place: str, aim: str) -> None:
        self._failed[place, aim] += 1

    def forgive(self) -> None:
        self._failed.clear()

    def walks_from(self, start: str) -> dict[str, Walk]:
        """The cheapest to each other place."""
        walks: dict[str, Walk] = {}
        waiting = [(Walk(0, "", ""), start)]
        while waiting:
            walk, place = heapq.heappop(waiting)
            if place in walks:
                continue
            walks[place] = walk
            for said, ends in self._ends.get(place, {}).items():
                total = ends.total()
                for end, count in ends.items():
                    is_fluke = count == 1 and total > _FLUKE
                    if not (end in walks or is_fluke or self._failed[place, end] >= _TRIES):
                        cost = walk.cost + max(count / (total + 1), _LEAST_CHANCE) ** -2
                        on = Walk(cost, walk.first or said, walk.leads_to or end)
                        heapq.heappush(waiting, (on, end))
        del walks[start]
        return walks
