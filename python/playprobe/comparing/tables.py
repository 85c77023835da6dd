"""A comparison as text and as CSV."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

from playprobe.comparing.measures import MEASURES, Run, Standing


def as_text(standings: Sequence[Standing]) -> str:
    rows = [["game", "agent", *MEASURES]]
    rows += [[s.game, s.agent, *(str(s.measures[name]) for name in MEASURES)] for s in standings]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<<" + ">" * len(MEASURES)
    return "\n".join(
        "  ".join(f"{c:{side}{width}}" for c, side, width in zip(row, sides, widths, strict=True))
        for row in rows
    )


def write_standings(path: Path, standings: Sequence[Standing]) -> None:
    columns = [f"{name}{part}" for name in MEASURES for part in ("", "_low", "_high")]
    rows = (
        [s.game, s.agent, s.runs, *(x for name in MEASURES for x in astuple(s.measures[name]))]
        for s in standings
    )
    _write(path, ["game", "agent", "runs", *columns], rows)


def write_runs(path: Path, runs: Sequence[Run]) -> None:
    columns = ["game", "agent", "seed", *MEASURES]
    _write(path, columns, ([getattr(run, column) for column in columns] for run in runs))


def _write(path: Path, header: list[str], rows: Iterable[list[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *(map(_cell, row) for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # Or a spreadsheet would run it as a formula.
    return round(value, 3) if isinstance(value, float) else value
