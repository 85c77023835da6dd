"""Edits to a game's data: YAML with one entry on a line, or rows of numbers."""

import random
import re
from collections.abc import Iterable, Iterator

from mutants import Mutant

from .edit import Edit, Patch
from .source import words

_COLLECTION = re.compile(r"(?P<key>\w+): [\[{](?P<items>[^\[\]{}]+)[\]}]")


def values(file: str, lines: list[str], mutants: Iterable[Mutant]) -> Iterator[Edit]:
    for mutant in mutants:
        if mutant.file == file:
            line, at = lines[mutant.line - 1], mutant.column
            text = line[:at] + mutant.new + line[at + len(mutant.old) :]
            patch = Patch(mutant.line - 1, mutant.line, text)
            names = _names(lines, mutant.line - 1, at)
            yield Edit("value", "value in data", file, (patch,), *names, (mutant.old, mutant.new))


def contents(
    file: str, lines: list[str], rules: list[range], chance: random.Random
) -> Iterator[Edit]:
    for part in rules:
        numbers = [number - 1 for number in part if number <= len(lines)]
        make = _entries if file.endswith(".yaml") else _rows
        for kind, number, text, column, item in make(lines, numbers, chance):
            patch, names = Patch(number, number + 1, text), _names(lines, number, column)
            yield Edit(kind, f"{kind} data", file, (patch,), *names, (item,))


def _entries(
    lines: list[str], numbers: list[int], chance: random.Random
) -> Iterator[tuple[str, int, str, int, str]]:
    """Takes an item from a list or map, or gives it one that another of its name has."""
    found = [(number, each) for number in numbers for each in _COLLECTION.finditer(lines[number])]
    for number, each in found:
        items, line = each["items"].split(", "), lines[number]
        if "max" in map(_key, items):  # A record, whose fields are all needed.
            continue
        alike = {i for _, o in found if o["key"] == each["key"] for i in o["items"].split(", ")}
        gone = chance.choice(items)
        changes = [("removed", gone, [item for item in items if item != gone])]
        if others := sorted(i for i in alike if _key(i) not in map(_key, items)):
            changes.append(("added", new := chance.choice(others), [*items, new]))
        start, end = each.span("items")
        for kind, item, now in changes:
            yield kind, number, line[:start] + ", ".join(now) + line[end:], start, _key(item)


def _rows(
    lines: list[str], numbers: list[int], chance: random.Random
) -> Iterator[tuple[str, int, str, int, str]]:
    """Removes a row, or gives it the last number of another."""
    for number in numbers:
        row, other = lines[number].split(), lines[chance.choice(numbers)].split()[-1]
        yield "removed", number, "", 0, ""
        if other not in row:
            yield "added", number, "\t".join([*row, other]) + "\n", 0, other


def _key(item: str) -> str:
    return item.partition(":")[0]


def _names(lines: list[str], number: int, column: int) -> tuple[str, str]:
    """The entry, as "place table", and the keys within it that lead to the column."""
    if not (keys := re.findall(r"(\w+):", re.sub(r"\w+: \[.*?\]", "", lines[number][:column]))):
        return "", ""
    section = next(line for line in reversed(lines[: number + 1]) if line[0].isalpha())
    inner = re.search(r"(\w+): \{[^{}]+$", lines[number][:column])
    path = dict.fromkeys([inner[1] if inner else keys[0], keys[-1]])
    return words(f"{_key(section)} {keys[0]}"), words(" ".join(k for k in path if k != keys[0]))
