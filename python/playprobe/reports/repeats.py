"""Folds the repeats in a list of actions, so that a long scenario is short to read."""

from collections.abc import Sequence
from typing import NamedTuple

_LONGEST_LAP = 16
_FEWEST_LAPS = 3


class Run(NamedTuple):
    start: int  # The place of its first action.
    lap: Sequence[str]
    times: int

    @property
    def end(self) -> int:
        return self.start + len(self.lap) * self.times


def runs_of(actions: Sequence[str]) -> list[Run]:
    """At each place, the repeat that takes in most actions, or else the one action there."""
    runs: list[Run] = []
    while (start := runs[-1].end if runs else 0) < len(actions):
        repeats = (_run_at(actions, start, size) for size in range(1, _LONGEST_LAP + 1))
        folded = (run for run in repeats if run.times >= _FEWEST_LAPS)
        runs.append(max(folded, key=lambda run: run.end, default=Run(start, [actions[start]], 1)))
    return runs


def _run_at(actions: Sequence[str], start: int, size: int) -> Run:
    lap, times = actions[start : start + size], 1
    while actions[start + times * size : start + (times + 1) * size] == lap:
        times += 1
    return Run(start, lap, times)
