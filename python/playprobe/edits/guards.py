"""Finds the conditions that play must get past to run a line. It goes by names, so it only aims."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from playprobe.edits.files import Folder
from playprobe.edits.run_lines import Line
from playprobe.edits.tree import Source, Unit

_EXITS = frozenset(("return", "continue", "break", "raise", "throw", "goto"))
_ASSIGNMENTS = frozenset(("=", "+=", "-=", "|=", "++", "--", ":="))
# These bound the work for one target.
_MOST_CHAINS = 8
_MOST_CALLERS = 6
_CALLS_FOLLOWED = 3
_MOST_WRITERS = 6
_MOST_CONSTANTS = 200
_LONGEST_CONSTANT = 60


class Guard(NamedTuple):
    lines: frozenset[Line]
    called: frozenset[Line]  # The conditions of what it calls, and of what sets its variables.


Chain = list[Guard]  # One way in, the last condition first.


class Guards:
    """Answers for one version."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._guards: dict[Unit, Guard] = {}
        self._mentions: dict[str, list[tuple[Source, int]]] = {}

    def chains(self, lines: Iterable[Line], *, including: bool = False) -> list[Chain]:
        """With `including`, the statements on those lines are conditions too."""
        units = dict.fromkeys(filter(None, (self._unit_at(*line) for line in sorted(lines))))
        found = (
            [self._guard(each) for each in [*[unit] * including, *heads]]
            for unit in units
            for heads in self._ways_to(unit, _CALLS_FOLLOWED)
        )
        return list(islice(filter(None, found), _MOST_CHAINS))

    def constants(self, chains: Iterable[Chain]) -> list[str]:
        """The strings and numbers in those conditions, then those atop their files."""
        lines = {n for chain in chains for guard in chain for n in guard.lines | guard.called}
        literals = [
            (owner.in_function, text)
            for source in filter(None, map(self._folder.source, sorted({f for f, _ in lines})))
            for token, owner in enumerate(source.owners)
            if source.kinds[token] in ("string", "number")
            and 1 < len(text := source.texts[token].removeprefix('"')) <= _LONGEST_CONSTANT
            and (not owner.in_function or (source.file, source.line(source.starts[token])) in lines)
        ]
        literals.sort(key=lambda each: not each[0])
        return list(dict.fromkeys(text for _, text in literals if text.isprintable()))[
            :_MOST_CONSTANTS
        ]

    def _unit_at(self, file: str, line: int) -> Unit | None:
        source = self._folder.source(file)
        unit = source.unit_at(line) if source else None
        return unit.statement if unit and (unit.in_function or unit.role == "function") else None

    def _ways_to(self, unit: Unit, calls: int) -> Iterator[list[Unit]]:
        own = list(_conditions_before(unit))
        function = next((each for each in unit.lineage() if each.role == "function"), None)
        callers = self._callers(function) if function and calls else []
        for caller in callers:
            yield from ([*own, *outer] for outer in self._ways_to(caller, calls - 1))
        if not callers:
            yield own

    def _naming(self, name: str) -> list[tuple[Source, int]]:
        if name not in self._mentions:
            sources = filter(None, map(self._folder.source, self._folder.code_with.get(name, ())))
            self._mentions[name] = [
                (s, token) for s in sources for token in s.mentions.get(name, ())
            ]
        return self._mentions[name]

    def _callers(self, function: Unit) -> list[Unit]:
        units = (source.owners[token] for source, token in self._naming(_short_name(function)))
        outside = (u for u in units if u.in_function and function not in u.lineage())
        return list(dict.fromkeys(unit.statement for unit in outside))[:_MOST_CALLERS]

    def _guard(self, unit: Unit) -> Guard:
        if unit not in self._guards:
            inner = [each for name in _names_in(unit) for each in self._behind(name)]
            deeper = [e for each in inner for name in _names_in(each) for e in self._defined(name)]
            called = {line for each in (*inner, *deeper) for line in _head_lines(each)}
            self._guards[unit] = Guard(frozenset(_head_lines(unit)), frozenset(called))
        return self._guards[unit]

    def _behind(self, name: str) -> list[Unit]:
        writers = [
            source.owners[token].statement
            for source, token in self._naming(name)
            if source.owners[token].in_function
            and not _ASSIGNMENTS.isdisjoint(source.texts[token + 1 : token + 2])
        ]
        if len(writers) > _MOST_WRITERS:  # A name that is set all over says little.
            writers = []
        conditions = (each for unit in writers for each in islice(_conditions_before(unit), 3))
        return [*self._defined(name), *writers, *conditions]

    def _defined(self, name: str) -> list[Unit]:
        owners = dict.fromkeys(source.owners[token] for source, token in self._naming(name))
        functions = [u for u in owners if u.role == "function" and _short_name(u) == name]
        return [
            unit
            for function in (functions if len(functions) <= _MOST_CALLERS else ())
            for unit in function.descendants()
            if unit is not function and not unit.is_entry
        ]


def _short_name(function: Unit) -> str:
    return function.name.replace("::", ".").rpartition(".")[2]


def _names_in(unit: Unit) -> list[str]:
    """Of `self.door.locked`, only the last."""
    texts = unit.source.texts
    last = (token for token in unit.head if texts[token + 1 : token + 2] not in (["."], ["->"]))
    return list(dict.fromkeys(unit.source.names_in(last)))


def _head_lines(unit: Unit) -> set[Line]:
    return {(unit.source.file, line) for line in unit.source.lines(unit.head_span)}


def _is_condition(unit: Unit) -> bool:
    if not unit.blocks or unit.blocks[0].style != "block" or unit.role:
        return False
    return unit.source.texts[unit.first] not in ("try", "with", "do", "{", "finally")


def _leaves(unit: Unit) -> bool:
    return not _EXITS.isdisjoint(unit.source.texts[unit.first : unit.last])


def _conditions_before(unit: Unit) -> Iterator[Unit]:
    """Those around it in its function, and those before it that can leave, the nearest first."""
    for each in unit.lineage():
        if each.role == "function" or not each.group:
            return
        if each is not unit and _is_condition(each):
            yield each
        for earlier in reversed(each.group.units[: each.index]):
            if each.group.style == "branches":
                yield earlier
            elif each.group.style == "block" and not earlier.role:
                exits = [u for u in earlier.descendants() if _is_condition(u) and _leaves(u)]
                yield from reversed(exits)
