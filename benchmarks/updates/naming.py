"""Which seeded edits the findings of a run name."""

from collections.abc import Iterator, Sequence
from typing import Any

from regressions import Result

from .edit import Edit, new_lines

NEAR = 10  # Lines.


def pieces(finding: Result, run: Result) -> Iterator[tuple[str, int]]:
    for edit in run["edits"]:
        if edit["id"] in finding["edits"]:
            yield from (
                (piece["file"], piece["line"] or 0) for piece in edit.get("pieces") or [edit]
            )


def named(run: Result, edits: Sequence[Edit]) -> list[tuple[Result, set[Edit]]]:
    """Each piece of a finding's edits names only the nearest seeded edit, if that is near."""
    spans = [(edit, *span) for edit in edits for span in new_lines(edit, edits)]

    def nearest(file: str, line: int) -> Iterator[Edit]:
        gaps = [(max(a - line, line - b, 0), edit) for edit, a, b in spans if edit.file == file]
        if near := [gap for gap in gaps if gap[0] <= NEAR]:
            yield min(near, key=lambda gap: gap[0])[1]

    return [
        (finding, {edit for piece in pieces(finding, run) for edit in nearest(*piece)})
        for finding in run["findings"]
    ]


def share(part: Any, whole: Any) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")
