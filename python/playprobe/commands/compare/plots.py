"""A comparison as pictures: where each agent ended, and how it got there."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from playprobe.commands.compare.measures import COVERAGE, Estimate, Run, Standing, group
from playprobe.files.plotting import figure, label_steps

_POINTS = 60


def plot_standings(png: BinaryIO, standings: Sequence[Standing]) -> None:
    games = list(dict.fromkeys(standing.game for standing in standings))
    measures = (*COVERAGE, "bugs")
    with figure(png, "Means, with 95% intervals", len(games), len(measures)) as grid:
        for game, axes in zip(games, grid, strict=True):
            own = [standing for standing in standings if standing.game == game]
            for name, plot in zip(measures, axes, strict=True):
                estimates = [standing.measures[name] for standing in own]
                plot.barh(
                    range(len(own)),
                    [estimate.mean for estimate in estimates],
                    xerr=[estimate.margin for estimate in estimates],
                    color=[f"C{number}" for number in range(len(own))],
                    tick_label=[standing.agent * (plot is axes[0]) for standing in own],
                )
                plot.invert_yaxis()
                plot.set(title=f"{game}: {name}", xlim=(0, max(1, plot.get_xlim()[1])))


def plot_histories(png: BinaryIO, runs: Sequence[Run]) -> None:
    games = list(dict.fromkeys(run.game for run in runs))
    with figure(png, "Coverage by steps, with 95% intervals", len(games), len(COVERAGE)) as grid:
        for (game, agent), own in group(runs).items():
            axes = grid[games.index(game)]
            last = max(1, min(run.steps for run in own))
            steps = np.geomspace(min(max(map(_first_step, own)), last), last, _POINTS)
            reached = np.array([_at(run, steps) for run in own])
            for column, (name, plot) in enumerate(zip(COVERAGE, axes, strict=True)):
                estimates = [Estimate.of(seeds.tolist()) for seeds in reached[:, :, column].T]
                mean, margin = np.array([(each.mean, each.margin) for each in estimates]).T
                [line] = plot.plot(steps, mean, "o-", label=agent, markevery=[-1], markersize=4)
                plot.fill_between(
                    steps, mean - margin, mean + margin, color=line.get_color(), alpha=0.15, lw=0
                )
                plot.set_title(f"{game}: {name}")
        for game, axes in zip(games, grid, strict=True):
            own = [run for run in runs if run.game == game]
            for plot in axes:
                label_steps(plot, min(map(_first_step, own)), max(1, *(run.steps for run in own)))
                plot.set_ylim(0, max(1, plot.get_ylim()[1]) * 1.03)
                plot.locator_params("y", integer=True)
        first_plot = grid[0][0]
        first_plot.figure.legend(handles=first_plot.lines, loc="outside right center")


def _first_step(run: Run) -> int:
    """At which its coverage is known."""
    return max(run.history[:2][-1][0], 1)


def _at(run: Run, steps: np.ndarray) -> np.ndarray:
    history = np.array(run.history)
    reached: np.ndarray = history[np.searchsorted(history[:, 0], steps, side="right") - 1, 1:]
    return reached
