"""Seeded one-value changes to the code and data of installed third-party games."""

import ast
import random
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
# Functions that draw, save or describe. Play with no screen never runs them.
NOT_PLAY = re.compile(
    r"render|texture|frame|pprint|hash|close|suspend|resume|^_obs$|_space$|^state|^__(str|repr)"
)
_NUMBER = re.compile(r"(?<![\w.-])\d+(\.\d+)?(?![\w.])")


@dataclass(frozen=True)
class Subject:
    game: str
    release: str
    code: tuple[str, ...]
    data: dict[str, list[range]] = field(default_factory=dict)  # Its lines that hold rules.
    worlds: int = 0  # Where a reset is slow, the baselines keep this many starts as snapshots.


SUBJECTS = {
    "crafter": Subject(
        str(EXAMPLES / "crafter_game.py"),
        "crafter==1.8.3",
        ("crafter/objects.py", "crafter/env.py"),
        {"crafter/data.yaml": [range(1, 102)]},
        worlds=3,
    ),
    "minigrid": Subject(
        "gym:minigrid:MiniGrid-KeyCorridorS3R2-v0",
        "minigrid==3.3.0",
        (
            "minigrid/minigrid_env.py",
            "minigrid/core/world_object.py",
            "minigrid/core/roomgrid.py",
            "minigrid/envs/keycorridor.py",
        ),
    ),
    "cave": Subject(
        str(EXAMPLES / "colossal_cave.py"),
        "adventure==1.7",
        ("adventure/game.py",),
        # Travel, where things start, the rooms' conditions, and hints.
        {
            "adventure/advent.dat": [
                range(a, b) for a, b in ((371, 864), (1643, 1698), (1733, 1746), (1759, 1767))
            ]
        },
    ),
    "seaquest": Subject(
        str(EXAMPLES / "minatar_seaquest.py"),
        "minatar==1.0.15",
        ("minatar/environments/seaquest.py",),
    ),
}


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    column: int  # In bytes.
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.old} to {self.new}"

    def write(self, release: Path, folder: Path) -> None:
        """Makes `folder` a copy of the release with this one change."""
        copy(release, folder)
        lines = (folder / self.file).read_bytes().splitlines(keepends=True)
        text = lines[self.line - 1]
        rest = text[self.column :].removeprefix(self.old.encode())
        lines[self.line - 1] = text[: self.column] + self.new.encode() + rest
        (folder / self.file).write_bytes(b"".join(lines))


def copy(release: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(release, folder, ignore=shutil.ignore_patterns("__pycache__", "bin", "tests"))


def candidates(subject: Subject, release: Path, data: bool, seed: str) -> Iterator[Mutant]:
    """A change for every value in the subject's data, or else its code, in a seeded order."""
    chance = random.Random(seed)
    if data:
        sites = [
            (name, *site)
            for name, rules in subject.data.items()
            for site in _numbers((release / name).read_text(), rules)
        ]
    else:
        sites = [
            (name, *site)
            for name in subject.code
            for site in _literals((release / name).read_text())
        ]
    chance.shuffle(sites)
    return (Mutant(*site, _changed(site[-1], chance)) for site in sites)


def _literals(source: str) -> Iterator[tuple[int, int, str]]:
    lines = source.encode().splitlines()

    def visit(node: ast.AST) -> Iterator[tuple[int, int, str]]:
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            text = lines[node.lineno - 1][node.col_offset : node.end_col_offset]
            yield node.lineno, node.col_offset, text.decode()
        elif not (isinstance(node, ast.FunctionDef) and NOT_PLAY.search(node.name)):
            for child in ast.iter_child_nodes(node):
                yield from visit(child)

    return visit(ast.parse(source))


def _numbers(text: str, rules: list[range]) -> Iterator[tuple[int, int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if any(number in part for part in rules):
            yield from ((number, found.start(), found[0]) for found in _NUMBER.finditer(line))


def _changed(text: str, chance: random.Random) -> str:
    value = ast.literal_eval(text)
    if isinstance(value, bool):
        return str(not value)
    if isinstance(value, float):
        return str(round(value * chance.choice([0.5, 1.5]), 6) or 0.5)
    return str(value + (chance.choice([-1, 1]) if value else 1))
