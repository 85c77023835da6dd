"""The update as the page shows it: each edit's old and new lines, by file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playprobe.reports.ledger import QUIET, STATUSES, EditEntry, location, location_of

# Every edit is listed. Only its lines are left out when there is no more room.
_MOST_LINES = 4000
_MOST_LINES_OF_A_SIDE = 30  # Of one piece.
_MOST_PIECES = 20  # Of one edit.
_LONGEST_LINE = 200


@dataclass(frozen=True)
class Line:
    kind: str  # "old", "new", or "gap" for words of ours between the lines.
    text: str
    number: int | None = None


@dataclass(frozen=True)
class ShownEdit:
    entry: EditEntry
    label: str
    location: str
    lines: list[Line]


@dataclass(frozen=True)
class ShownFile:
    name: str
    edits: list[ShownEdit]
    counts: str
    is_quiet: bool  # None of its edits asks anything of the reader.


def annotated_diff(edits: Sequence[EditEntry]) -> list[ShownFile]:
    """Files, and the room for lines, go first to the edits that matter most."""
    files: dict[str, list[ShownEdit]] = {}
    room = _MOST_LINES
    for edit in sorted(edits, key=lambda edit: list(STATUSES).index(edit["status"])):
        lines = [*_lines(edit)]
        if len(lines) > room:
            lines = [Line("gap", "Its lines are in report.json.")]
        else:
            room -= len(lines)
        shown = ShownEdit(edit, STATUSES[edit["status"]].label, location_of(edit), lines)
        files.setdefault(edit["file"], []).append(shown)
    return [_file(name, own) for name, own in files.items()]


def _file(name: str, edits: list[ShownEdit]) -> ShownFile:
    counts = Counter(edit.label for edit in edits)
    return ShownFile(
        name,
        sorted(edits, key=lambda edit: edit.entry["line"]),
        ", ".join(f"{label}: {number:,}" for label, number in counts.items()),
        all(edit.entry["status"] in QUIET for edit in edits),
    )


def _lines(edit: EditEntry) -> Iterator[Line]:
    pieces = [piece for piece in edit["pieces"] if piece["old"] or piece["new"]]
    for piece in pieces[:_MOST_PIECES]:
        if len(pieces) > 1 or piece["file"] != edit["file"]:
            yield Line("gap", location(piece["file"], piece["line"]))
        yield from _side(piece, "old", piece["old_line"])
        yield from _side(piece, "new", piece["line"])
    if len(pieces) > _MOST_PIECES:
        yield Line("gap", f"{len(pieces) - _MOST_PIECES:,} more in report.json")


def _side(piece: Mapping[str, Any], kind: str, first: int) -> Iterator[Line]:
    # Not splitlines(), which also breaks at a form feed, and would miscount from there.
    lines = piece[kind].removesuffix("\n").split("\n") if piece[kind] else []
    for number, text in enumerate(lines[:_MOST_LINES_OF_A_SIDE], first):
        cut = "…" * (len(text) > _LONGEST_LINE)
        yield Line(kind, text[:_LONGEST_LINE].removesuffix("\r") + cut, number)
    if len(lines) > _MOST_LINES_OF_A_SIDE:
        yield Line("gap", f"{len(lines) - _MOST_LINES_OF_A_SIDE:,} more in report.json")
