"""The places or passages that play has been to, and the ways to them."""

from collections.abc import Iterator
from typing import NamedTuple

from playprobe.playtesting.way import Way

_MOST_PLACES = 5000


class Route(NamedTuple):
    seed: int
    inputs: list[str]


class StoryMap:
    def __init__(self) -> None:
        self.routes: dict[str, Route] = {}  # The shortest to each place, in the order of discovery.
        self.links: dict[str, set[str]] = {}  # Where play has gone from each place.
        self.endings: dict[str, str] = {}  # The place of each.
        self.exits: set[str] = set()  # The places where a game has ended.
        self.dead_ends: set[str] = set()
        self.starts: set[str] = set()

    def visit(self, place: str, way: Way) -> None:
        known = self.routes.get(place)
        if len(way.inputs) < len(known.inputs) if known else len(self.routes) < _MOST_PLACES:
            self.routes[place] = Route(way.seed, [*way.inputs])
        self.starts |= set() if way.inputs and self.starts else {place}

    def link(self, place: str, to: str) -> None:
        if place in self.routes:
            self.links.setdefault(place, set()).add(to)

    def end(self, place: str, name: str) -> None:
        self.exits.add(place)
        if len(self.endings) < _MOST_PLACES:
            self.endings.setdefault(name, place)

    def traps(self, largest: int) -> Iterator[set[str]]:
        """Groups of places that play entered and never left, with no ending among them."""
        found: set[str] = set()
        for place in self.routes:
            group = self._within(place, largest)
            closed = group and all(self._within(each, largest) == group for each in group)
            if closed and group.isdisjoint(self.exits | self.starts | found):
                found |= group
                yield group

    def _within(self, place: str, largest: int) -> set[str]:
        """What can be reached from it, or nothing if that is more than `largest`."""
        group = [place]
        for each in group:
            group += self.links.get(each, set()).difference(group)
            if len(group) > largest:
                return set()
        return {*group}
