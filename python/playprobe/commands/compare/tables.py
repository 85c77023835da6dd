"""A comparison as text and as CSV."""

from collections.abc import Sequence
from dataclasses import astuple

from playprobe.commands.compare.measures import MEASURES, Run, Standing
from playprobe.files.sheets import as_csv


def as_text(standings: Sequence[Standing]) -> str:
    rows = [["game", "agent", *MEASURES]]
    rows += [[s.game, s.agent, *(str(s.measures[name]) for name in MEASURES)] for s in standings]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<<" + ">" * len(MEASURES)
    return "\n".join(
        "  ".join(f"{c:{side}{width}}" for c, side, width in zip(row, sides, widths, strict=True))
        for row in rows
    )


def standings_csv(standings: Sequence[Standing]) -> str:
    columns = [f"{name}{part}" for name in MEASURES for part in ("", "_low", "_high")]
    rows = (
        [s.game, s.agent, s.runs, *(x for name in MEASURES for x in astuple(s.measures[name]))]
        for s in standings
    )
    return as_csv(["game", "agent", "runs", *columns], rows)


def runs_csv(runs: Sequence[Run]) -> str:
    columns = ["game", "agent", "seed", *MEASURES]
    return as_csv(columns, ([getattr(run, column) for column in columns] for run in runs))
