"""Tells the core which lines a job is after and what guards them, and says why one was missed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from playprobe import _core
from playprobe.edits.describing import by_file
from playprobe.edits.edit import Lines
from playprobe.edits.files import Folder
from playprobe.edits.guards import Chain, Guards
from playprobe.edits.run_lines import Line

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in", "is": "is not"}
_OPPOSITES |= {other: sign for sign, other in _OPPOSITES.items()}
_EQUAL = 0b010  # Among the orders that a comparison has had.
_LONGEST_OPERAND = 40


@dataclass(frozen=True)
class CodeTarget:
    lines: frozenset[Line] = frozenset()
    chains: list[Chain] = field(default_factory=list)
    edited: bool = False

    def for_core(self) -> _core.CodeTarget:
        guards = [[_core.Guard(*map(_as_sets, guard)) for guard in each] for each in self.chains]
        return _core.CodeTarget(_as_sets(self.lines), guards, self.edited)


class Targets:
    """Of one version."""

    def __init__(self, folder: Folder | None = None) -> None:
        self._folder = folder
        self._guards = Guards(folder) if folder else None
        self.all: list[CodeTarget] = []

    @classmethod
    def under(cls, files: Path | None) -> "Targets":
        return cls(Folder(files) if files else None)

    def add(self, runs: Lines, near: Lines | None = None, *, edited: bool = False) -> None:
        """A value that no line proves to be used is aimed at through the lines `near` it."""
        lines = _pairs(runs)
        start = lines or _pairs(near or {})
        chains = self._guards.chains(start, including=not lines) if self._guards else []
        self.all.append(CodeTarget(lines, chains, edited))

    def constants(self) -> list[str]:
        if not self._guards:
            return []
        return self._guards.constants(chain for each in self.all for chain in each.chains)

    def why_not(self, place: int, coverage: _core.Coverage) -> str:
        """The last condition that play got to on the way, and how near it came. Or nothing."""
        misses = [each for each in coverage.near_misses.values() if not each.is_settled]
        for chain in self.all[place].chains:
            ran = (g for g in chain if any(n in coverage.lines.get(f, ()) for f, n in g.lines))
            guard = next(ran, None)
            if guard and (own := _last_on(guard.lines, misses)):
                inner = _last_on(guard.called, misses) if _is_bare(own.site) else None
                return ", and so ".join(self._need(each) for each in (own, inner) if each)
        return ""

    def untested(self, place: int, coverage: _core.Coverage) -> str:
        """For an edit that ran: a comparison in it that play never took to its boundary."""
        lines = self.all[place].lines
        misses = [each for each in coverage.near_misses.values() if not each.is_settled]
        miss = _last_on(lines, [each for each in misses if each.site.sign or not each.site.true_if])
        return f"It never went the other way, which {self._need(miss)}." if miss else ""

    def _need(self, miss: _core.NearMiss) -> str:
        site, (left, right) = miss.site, (_cut(each) for each in miss.operands)
        where = f"({site.file}:{site.line})"
        if not site.true_if:  # Compiled code does not tell what it compares, or how.
            text = self._folder.text(site.file).split("\n") if self._folder else []
            line = "".join(text[site.line - 1 : site.line]).strip()
            return f"needs to get past `{line}` {where}; the best was {left} against {right}"
        held = bool(miss.seen & site.true_if)
        first, second = (each.replace("self.", "") for each in (site.left, site.right))
        if not site.sign:
            return f"needs {'not ' * held}{first} {where}"
        need = f"needs {first} {_OPPOSITES[site.sign] if held else site.sign} {second} {where}"
        if miss.seen == _EQUAL or "''" in (left, right):
            return need
        best = left if right == second else right if left == first else f"{left} against {right}"
        return f"{need}; the best was {best}"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_OPERAND else f"{text[:_LONGEST_OPERAND]}..."


def _is_bare(site: _core.Site) -> bool:
    return bool(site.true_if) and not site.sign


def _last_on(lines: frozenset[Line], misses: Iterable[_core.NearMiss]) -> _core.NearMiss | None:
    """Of `a and b`, b runs only once a holds. One with a distance says more than a flag."""
    own = (each for each in misses if (each.site.file, each.site.line) in lines)
    return max(own, key=lambda each: (each.site.line, each.site.number), default=None)


def _pairs(lines: Lines) -> frozenset[Line]:
    return frozenset((file, line) for file, numbers in lines.items() for line in numbers)


def _as_sets(lines: Iterable[Line]) -> dict[str, set[int]]:
    return {file: set(numbers) for file, numbers in by_file(lines).items()}
