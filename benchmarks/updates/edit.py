"""A seeded edit, as replaced lines of one file, and how several are applied together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

CHANGING = ("value", "logic", "added", "removed")  # The other kinds are "rewrite" and "draw".


class Patch(NamedTuple):
    """Lines of the old file, counted from 0 and without `stop`, and what replaces them."""

    start: int
    stop: int
    text: str


@dataclass(frozen=True)
class Edit:
    kind: str
    variety: str
    file: str
    patches: tuple[Patch, ...]
    # What a note could say: where it is, what it is about, and a value before and after.
    place: str = ""
    thing: str = ""
    values: tuple[str, ...] = ()
    note: str = ""

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Edit":
        given = {name: fields[name] for name in cls.__dataclass_fields__}
        patches = tuple(Patch(*each) for each in given["patches"])
        return cls(**given | {"patches": patches, "values": tuple(given["values"])})

    @property
    def changes(self) -> bool:
        return self.kind in CHANGING

    def lines(self, margin: int = 0) -> set[tuple[str, int]]:
        """Those of the old file that it takes up."""
        return {
            (self.file, line)
            for start, stop, _ in self.patches
            for line in range(start - margin, max(stop, start + 1) + margin)
        }


def apply(edits: Sequence[Edit], release: Path, folder: Path) -> None:
    """Writes the edited files into a copy of the release."""
    for file in {edit.file for edit in edits}:
        lines = read_lines(release / file)
        for start, stop, text in sorted(_patches(edits, file), reverse=True):
            lines[start:stop] = [text]
        (folder / file).write_text("".join(lines))


def new_lines(edit: Edit, edits: Sequence[Edit]) -> list[tuple[int, int]]:
    """The first and last line of each patch in the new file. For a removal, where it stood."""
    spans = []
    for patch in edit.patches:
        earlier = [other for other in _patches(edits, edit.file) if other < patch]
        first = patch.start + 1 + sum(p.text.count("\n") - (p.stop - p.start) for p in earlier)
        spans.append((first, first + max(patch.text.count("\n") - 1, 0)))
    return spans


def read_lines(file: Path) -> list[str]:
    with file.open() as stream:
        return stream.readlines()


def _patches(edits: Sequence[Edit], file: str) -> list[Patch]:
    return [patch for edit in edits if edit.file == file for patch in edit.patches]
