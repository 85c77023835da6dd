"""Draws the seeded updates, and keeps each with its truth."""

import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from regressions import kept

from .edit import Edit, new_lines
from .games import GAMES
from .notes import with_notes
from .workshop import Workshop

PER_GAME = 5
HALVES = ("study", "reported")
_SIZES = (10, 30)
_SHARE_OF_CHANGES = 0.35
_WEIGHTS = {"value": 8, "logic": 5, "added": 3, "removed": 4}


@dataclass(frozen=True)
class Update:
    workshop: Workshop
    folder: Path
    edits: list[Edit]
    notes: list[str]

    def __str__(self) -> str:
        return f"{self.workshop.name} {self.folder.name}"


def updates(half: str, games: Iterable[str], out: Path) -> Iterator[Update]:
    """Those of all games are dealt in turn to the two halves."""
    for name in games:
        workshop, first = Workshop(name, out), [*GAMES].index(name) * PER_GAME
        for number in range(PER_GAME):
            if HALVES[(first + number) % 2] == half:
                folder = out.resolve() / half / name / str(number)
                truth = kept(folder / "truth.json", _truth, workshop, f"{name} {number}")
                yield Update(workshop, folder, [*map(Edit.read, truth["edits"])], truth["notes"])


def draw(
    offered: Sequence[Edit], kind: str, taken: Sequence[Edit], chance: random.Random
) -> Edit | None:
    """Picks a variety and then a site. Only rewrites may be on neighbouring lines."""
    busy: set[tuple[str, int]] = set()
    for edit in taken:
        busy |= edit.lines(margin=int({kind, edit.kind} != {"rewrite"}))
    free = [edit for edit in offered if edit.kind == kind and busy.isdisjoint(edit.lines())]
    if not free:
        return None
    variety = chance.choice(sorted({edit.variety for edit in free}))
    return chance.choice([edit for edit in free if edit.variety == variety])


def add(
    edits: list[Edit], offered: Sequence[Edit], kind: str, total: int, chance: random.Random
) -> list[Edit]:
    """Fills the list up to `total`, or until no site is free."""
    edits = [*edits]
    while len(edits) < total and (edit := draw(offered, kind, edits, chance)):
        edits.append(edit)
    return edits


def _truth(workshop: Workshop, seed: str) -> dict[str, Any]:
    chance = random.Random(seed)
    size = chance.randint(*_SIZES)
    changes = _changes(workshop, round(size * _SHARE_OF_CHANGES), chance)
    edits = add(changes, workshop.offered, "draw", len(changes) + 1 + (size > 20), chance)
    edits = add(edits, workshop.offered, "rewrite", size, chance)
    if not workshop.starts(edits):  # An extra draw may lead the first steps to a fault.
        return _truth(workshop, f"{seed} again")
    edits, notes = with_notes(edits, chance)
    spans = [new_lines(edit, edits) for edit in edits]
    rows = [asdict(e) | {"line": s[-1][0], "lines": s} for e, s in zip(edits, spans, strict=True)]
    return {"edits": rows, "notes": notes}


def _changes(workshop: Workshop, count: int, chance: random.Random) -> list[Edit]:
    """One that keeps the game from starting is replaced."""
    edits: list[Edit] = []
    while True:
        sound = len(edits)
        while len(edits) < count:
            [kind] = chance.choices([*_WEIGHTS], [*_WEIGHTS.values()])
            edits = add(edits, workshop.offered, kind, len(edits) + 1, chance)
        if workshop.starts(edits):
            return edits
        culprit = bisect_left(
            range(count - 1), True, lo=sound, key=lambda n: not workshop.starts(edits[: n + 1])
        )
        edits = edits[:culprit]
