"""Runs one scenario in a fresh process."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.errors import CreationError, PlayprobeError
from playprobe.formats.scenario import Scenario, Turn
from playprobe.formats.state import GameState
from playprobe.jobs.preparing.opening import job_options
from playprobe.jobs.scenarios.expectations import Expectations, never_shown
from playprobe.jobs.scenarios.measures import unmet_measures
from playprobe.options.groups import RunOptions
from playprobe.versions.workspace.subject import Subject

# A game may leave out the facts that are zero. This long a search looks for a doubtful one.
_FACT_SEARCH_STEPS = 3000


@dataclass(frozen=True)
class ScenarioResult:
    name: str
    path: Path
    steps: int
    failures: list[str]  # Of the first run that failed.
    runs: int = 1
    passes: int = 0
    min_pass_rate: float = 1.0
    played: bool = True  # If not, `failures` says why not.

    @property
    def pass_rate(self) -> float:
        return self.passes / self.runs

    @property
    def passed(self) -> bool:
        return self.pass_rate >= self.min_pass_rate and self.passes > 0


def _options(scenario: Scenario, subject: Subject, settings: RunOptions) -> _core.JobOptions:
    limits = {"step_timeout": scenario.step_timeout, "memory_limit": scenario.memory_limit}
    own: dict[str, Any] = {name: value for name, value in limits.items() if value is not None}
    options = job_options(replace(settings, mask=scenario.mask, **own), subject)
    options.shapes = True
    options.renames = {**settings.renames, **scenario.renames}
    return options


def play_scenario(
    scenario: Scenario, subject: Subject, settings: RunOptions, control: _core.Control
) -> tuple[_core.Episode, _core.GameInfo]:
    options = _options(scenario, subject, settings)
    script = Expectations(scenario, options.renames).script()
    if not scenario.prints:
        subject = subject.set_up(prints=False)
    return _core.play_fresh(
        subject, script, options, control, scenario.saved, scenario.reload_after
    )


def run_scenario(
    scenario: Scenario, subject: Subject, settings: RunOptions, control: _core.Control
) -> ScenarioResult:
    options = _options(scenario, subject, settings)
    expectations = Expectations(scenario, options.renames)
    try:
        episode, info = play_scenario(scenario, subject, settings, control)
    except CreationError as error:
        if scenario.turns != (Turn(None),):  # Which asks only that the game start.
            raise
        return ScenarioResult(scenario.name, scenario.path or Path(), 0, [f"at the start: {error}"])

    state = GameState(settings.state, subject.game)
    shown = set(episode.fact_names)
    # A game that crashed has had no chance to show the rest.
    if not episode.crash and (
        unknown := expectations.doubtful_facts() - shown - state.shown_facts()
    ):
        options.steps, options.jobs = _FACT_SEARCH_STEPS, 1
        shown |= _core.shown_facts(subject, options, control)
        if unknown := unknown - shown:
            raise never_shown(scenario, min(unknown), shown)
    if settings.state.is_dir():
        with suppress(PlayprobeError):
            state.add_shown_facts(shown)
    failures = expectations.failures(episode, info)
    for script, tasks in [] if failures else expectations.open_tasks(episode.length):
        if why := _core.why_unfinished(subject, script, tasks, options, control):
            failures = [f"after {len(script.actions)} steps: {why}"]
            break
    timed = expectations.timed_steps(episode.length)
    failures = failures or [*unmet_measures(scenario, timed, subject, options, control)]
    if not failures and (way := scenario.other_way):
        turns = [Turn(None), *(Turn(action, skip_if_unavailable=True) for action in way.inputs)]
        second = replace(scenario, seed=way.seed, turns=tuple(turns), other_way=None)
        failures = [
            f"the other way, {f}" for f in run_scenario(second, subject, settings, control).failures
        ]
    return ScenarioResult(
        scenario.name, scenario.path or Path(), episode.length, failures, passes=int(not failures)
    )
