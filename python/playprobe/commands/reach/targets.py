"""Lists a version's functions, and reads a TARGET as one of them or as a line."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from playprobe import _core
from playprobe.edits.plain_diff.diff import MAX_FILES, functions_by_line, source_files
from playprobe.engines.ink.plans import plays_ink, read_outline, traced_lines
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.subject import Subject

_NAMES_SHOWN = 8
# The members of an adapter that are not called within a reset or a step.
_UNTRACED = re.compile(
    r"Game\.(__init__|actions|facts|legal_actions|invariants|tasks|frame|observation|snapshot|restore)"
)


class Target(NamedTuple):
    file: str  # Empty if the game's code is not known before play.
    function: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line or self.function}" if self.file else self.function


class Code:
    """What can be known without playing. An installed package or a process may have more."""

    def __init__(self, subject: Subject) -> None:
        is_ink = plays_ink(subject.plan)
        self.lines = (
            traced_lines(subject.plan)
            if is_ink
            else subject.library_lines or _script_lines(subject)
        )
        self.functions = {
            Target(file, name) for file, names in self.lines.items() for name in names.values()
        }
        if is_ink and not self.lines:  # It is compiled.
            names = read_outline(subject.plan).passages
            self.functions = {Target(subject.plan.target, name) for name in names}
        if not subject.files:
            folder = f"envs/{subject.game.removesuffix(':keys')}/"
            self.functions = {Target(f.file, f.name) for f in _core.scoped_functions(folder)}
        self.complete = not subject.files or bool(subject.library_lines)

    def find(self, text: str) -> Target:
        """`text` is NAME, FILE:NAME or FILE:LINE. The start of a name or a path may be left out."""
        text = text.strip().removesuffix("()")
        parts = re.fullmatch(r"(?:\./)?([^:]+\.\w+):(?!:)\s*(.+)", text)
        if parts and parts[2].isdecimal():
            return self._find_line(self._find_file(parts[1]), int(parts[2]))
        file, name = (self._find_file(parts[1]), parts[2]) if parts else ("", text)
        within = [each for each in self.functions if file in ("", each.file)]
        found = [each for each in within if each.function == name] or [
            each for each in within if each.function.endswith((f".{name}", f"::{name}"))
        ]
        if len(found) > 1:
            raise PlayprobeError(f"{text} could be {_some(map(str, found))}: give one of those")
        if found:
            return found[0]
        if self.complete or file or not name:
            raise unknown_function(name, within)
        return Target("", name)

    def first_lines(self, target: Target) -> frozenset[int]:
        """Its line, or those with which its function begins."""
        own = sorted(
            n for n, name in self.lines.get(target.file, {}).items() if name == target.function
        )
        return frozenset([target.line] if target.line else own[:2])

    def _find_file(self, typed: str) -> str:
        files = {each.file for each in self.functions}
        found = files & {typed} or {file for file in files if file.endswith(f"/{typed}")}
        if len(found) > 1:
            raise PlayprobeError(f"{typed} could be {_some(found)}: give one of those")
        if not found:
            near = get_close_matches(typed, files, n=3, cutoff=0.3)
            raise PlayprobeError(
                f"the version has no file {typed} with functions that playprobe can list"
                + f". The nearest: {', '.join(near)}" * bool(near)
            )
        return found.pop()

    def _find_line(self, file: str, line: int) -> Target:
        functions = self.lines.get(file)
        if not functions:
            raise PlayprobeError("this game's traces have no lines: name a function")
        if line not in functions:
            near = min(functions, key=lambda each: (abs(each - line), -each))
            raise PlayprobeError(f"{file}:{line} has no code that play runs. Line {near} has")
        return Target(file, functions[line], line)


def unknown_function(name: str, functions: Iterable[Target]) -> PlayprobeError:
    by_end = {re.split(r"\.|::", each.function)[-1]: each.function for each in sorted(functions)}
    ends = get_close_matches(re.split(r"\.|::", name)[-1], by_end, n=5, cutoff=0.4)
    near = f". The nearest: {', '.join(by_end[end] for end in ends)}" * bool(ends)
    return PlayprobeError(f"no function of the game is known by the name {name!r}{near}")


def _script_lines(subject: Subject) -> dict[str, dict[int, str]]:
    if not (folder := subject.files):
        return {}
    files = (
        file for file in islice(source_files(folder), MAX_FILES) if file.suffix in (".py", ".gd")
    )
    return {
        file.as_posix(): traced
        for file in files
        if (
            traced := {
                n: name
                for n, name in functions_by_line(folder / file).items()
                if not _UNTRACED.fullmatch(name)
            }
        )
    }


def _some(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)[:_NAMES_SHOWN])
