"""Reads C, C++ and GDScript by line, as far as a diff needs to."""

import re
from bisect import bisect_left
from collections.abc import Mapping

_C_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc")
SUFFIXES = (*_C_SUFFIXES, ".gd")

_STRING = r"""(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_C_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_GD_COMMENT = re.compile(_STRING + r"|#[^\n]*")
_GD_FUNCTION = re.compile(r"(\s*)(?:\w+\s+)?func\s+(\w+)")


def code_by_line(suffix: str, text: str) -> dict[int, str]:
    """Without comments, or any spacing but GDScript's indentation."""
    comment = _GD_COMMENT if suffix == ".gd" else _C_COMMENT
    text = re.sub("\r\n?", "\n", text)
    bare = comment.sub(lambda found: found["string"] or "\n" * found[0].count("\n"), text)
    code = {}
    for number, line in enumerate(bare.split("\n"), start=1):
        indentation = line[: len(line) - len(line.lstrip())] if suffix == ".gd" else ""
        if words := re.findall(r'"(?:\\.|[^"\\])*"|\w+|\S', line):
            code[number] = indentation + " ".join(words)
    return code


def gdscript_functions(code: Mapping[int, str]) -> dict[int, str]:
    """For each line that starts a statement in a function, that function."""
    functions, name, depth, brackets = {}, "", 0, 0
    for number, line in code.items():
        continued = brackets > 0
        words = line.split()
        brackets += sum(map(words.count, "([{")) - sum(map(words.count, ")]}"))
        if continued:
            continue
        if found := _GD_FUNCTION.match(line):
            depth, name = len(found[1]), found[2]
        elif len(line) - len(line.lstrip()) <= depth:
            name = ""
        elif name and words[0] not in ("else", "elif"):
            functions[number] = name
    return functions


def playable_lines(changed: set[int], functions: Mapping[int, str]) -> set[int]:
    """A change inside a function, on lines with no code of their own, counts for the line above."""
    playable = changed & functions.keys()
    numbers = sorted(functions)
    for line in changed - playable:
        at = bisect_left(numbers, line)
        if 0 < at < len(numbers):
            above, below = numbers[at - 1], numbers[at]
            if functions[above] == functions[below] and below not in changed:
                playable.add(above)
    return playable
