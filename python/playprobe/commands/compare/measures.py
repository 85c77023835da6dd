"""What one run reached, and what several runs say about an agent."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from playprobe import _core

COVERAGE = ("functions", "elements", "tasks")
MEASURES = (*COVERAGE, "bugs", "steps", "seconds")


@dataclass(frozen=True)
class Run:
    game: str
    agent: str
    seed: int
    functions: int
    elements: int
    tasks: int
    bugs: int
    steps: int
    seconds: float
    findings: list[str]  # The summary of each bug.
    history: list[list[int]]  # Steps, then each of COVERAGE, whenever one of those rose.


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, by Student's t. One run gives no interval."""

    mean: float
    low: float | None
    high: float | None

    @staticmethod
    def of(values: Sequence[float]) -> "Estimate":
        mean = fmean(values)
        if len(values) < 2:
            return Estimate(mean, None, None)
        from scipy.special import stdtrit

        margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
        return Estimate(mean, mean - margin, mean + margin)

    @property
    def margin(self) -> float:
        return 0 if self.high is None else self.high - self.mean

    def __str__(self) -> str:
        digits = 0 if self.mean >= 1000 else 1
        margin = f" ± {self.margin:,.{digits}f}" if self.high is not None else ""
        return f"{self.mean:,.{digits}f}{margin}"


@dataclass(frozen=True)
class Standing:
    game: str
    agent: str
    runs: int
    measures: dict[str, Estimate]


def measure(
    game: str, agent: str, seed: int, result: _core.JobResult, elements: Mapping[str, str]
) -> Run:
    """An element is a pattern that a log line or a changed fact matches, or else such a fact."""
    missing = {name: re.compile(pattern) for name, pattern in elements.items()}
    functions: set[tuple[str, str]] = set()
    met: set[str] = set()
    done: set[str] = set()
    history = [[0, 0, 0, 0]]
    for gain in result.history:
        news = gain.coverage
        functions.update((file, name) for file, names in news.functions.items() for name in names)
        done.update(task for task, finished in news.tasks.items() if finished)
        if elements:
            lines = [*news.log, *news.changed]
            met.update(name for name, regex in missing.items() if any(map(regex.search, lines)))
            missing = {name: regex for name, regex in missing.items() if name not in met}
        else:
            met.update(news.changed)
        counts = [len(functions), len(met), len(done)]
        if counts != history[-1][1:]:
            history.append([gain.steps, *counts])
    return Run(
        game=game,
        agent=agent,
        seed=seed,
        functions=len(functions),
        elements=len(met),
        tasks=len(done),
        bugs=len(result.findings),
        steps=result.steps,
        seconds=round(result.search_seconds, 2),
        findings=[finding.summary for finding in result.findings],
        history=history,
    )


def group(runs: Sequence[Run]) -> dict[tuple[str, str], list[Run]]:
    """By game and agent, in the order of the runs."""
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.game, run.agent), []).append(run)
    return groups


def standings(runs: Sequence[Run]) -> list[Standing]:
    return [
        Standing(
            game,
            agent,
            len(own),
            {name: Estimate.of([getattr(run, name) for run in own]) for name in MEASURES},
        )
        for (game, agent), own in group(runs).items()
    ]
