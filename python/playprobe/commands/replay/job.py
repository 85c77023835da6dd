"""`replay`: runs scenarios, each in a fresh process."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.commands.replay.debugging import debug
from playprobe.commands.replay.golden import GoldenRunner, is_staged
from playprobe.commands.replay.undoing import (
    edit_ids,
    last_check,
    versions_to_undo_between,
    without_edits,
)
from playprobe.errors import PlayprobeError, Unfinished
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import add_report
from playprobe.formats.scenario import Scenario, find_scenarios
from playprobe.jobs.concluding.publish import add_rows
from playprobe.jobs.preparing.opening import Game, Version, open_versions
from playprobe.jobs.running import log, run_job
from playprobe.jobs.scenarios.expectations import Expectations
from playprobe.jobs.scenarios.scenario_run import ScenarioResult, run_scenario
from playprobe.options.commands.replay import ReplayOptions
from playprobe.options.groups import VersionOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.playtesting.staging import PATIENCE
from playprobe.reports.rows import Outcome, Row
from playprobe.versions.workspace.subject import Subject

_ERRORS_SHOWN = 10


@dataclass(frozen=True)
class Replay:
    results: list[ScenarioResult]

    @property
    def errors(self) -> list[str]:
        """Why some scenarios could not be played."""
        return [result.failures[0] for result in self.results if not result.played]

    @property
    def status(self) -> int:
        if self.errors:
            return 2
        return 0 if all(result.passed for result in self.results) else 1


def replay(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    at: Version | None = None,
    *,
    scenario: str | None = None,
    game: Game | None = None,
    under: str | None = None,
    undo: str | Iterable[str] | None = None,
    config: Path | None = None,
    **options: Any,
) -> Replay:
    """Runs the scenarios in files or folders, or just the one called `scenario`.

    `game` replaces the game that they name. A report is written only if `out` is given. `under` is
    a debugger's command line, which gets to play the one scenario before it is judged. `undo` has
    the ids of edits, of the update from `old`, to take out of the version first.

    A scenario that cannot be played stops no other. `Unfinished` is then raised, with the results.
    """
    settings = resolve_settings(ReplayOptions, "replay", {"at": at, **options}, config)
    undone = [] if undo is None else edit_ids(undo)
    if options.get("old") is not None and not undone:
        raise PlayprobeError("--old is for --undo. To play the old version, give it as --at")
    # The versions of an update are most often in the file's table for `check`.
    checked = resolve_settings(VersionOptions, "check", {}, config) if undone else settings
    unread: dict[Path, str] = {}
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    scenarios = find_scenarios(given, scenario, unread)
    if under and len(scenarios) > 1:
        raise PlayprobeError(
            f"a debugger takes one scenario, and there are {len(scenarios)}: name its file, or "
            "give --scenario"
        )
    out = OutFolder(settings.out, "replay") if options.get("out") is not None else None
    results: dict[int, ScenarioResult] = {}  # By the scenario's place.
    with ExitStack() as stack:
        games = _Games(stack, settings, checked, game, undone)
        subjects = {}
        for place, each in enumerate(scenarios):
            try:
                subjects[place] = games.open(each)
            except PlayprobeError as error:
                results[place] = _unplayed(each.name, each.path, str(error))
        staged = [place for place in subjects if is_staged(scenarios[place], subjects[place])]
        plain = sorted(subjects.keys() - staged)
        if under and staged:
            raise PlayprobeError("a debugger cannot play a text game's scenario: leave it out")
        if under and plain:
            # A debugger's game is not renamed, as a job's is.
            debug(subjects[0], Expectations(scenarios[0], {}).script(), under)

        def run_all(control: _core.Control) -> dict[int, ScenarioResult]:
            def run(place: int) -> ScenarioResult:
                with_game = (scenarios[place], subjects[place], settings, control)
                return _tried(scenarios[place], lambda: run_scenario(*with_game))

            with ThreadPoolExecutor(settings.jobs) as pool:
                return dict(zip(plain, pool.map(run, plain), strict=True))

        results |= run_job(run_all, grace=0)
        patient = resolve_settings(ReplayOptions, "replay", {"at": at, **options}, config, PATIENCE)
        golden = GoldenRunner(stack, patient, out)
        for place in staged:
            runs = golden.run(scenarios[place], subjects[place])
            results[place] = _tried(
                scenarios[place], partial(_summed, scenarios[place], runs, settings)
            )

    unloaded = [_unplayed(file.stem, file, error) for file, error in unread.items()]
    outcome = Replay([*(results[place] for place in sorted(results)), *unloaded])
    if out:
        _write_report(outcome, out)
    if errors := outcome.errors:
        more = [f"And {len(errors) - _ERRORS_SHOWN:,} more."] * (len(errors) > _ERRORS_SHOWN)
        raise Unfinished("\n".join(errors[:_ERRORS_SHOWN] + more), outcome)
    return outcome


@dataclass
class _Games:
    """Opens the game of each scenario. One that several share is opened, or fails, only once."""

    stack: ExitStack
    settings: ReplayOptions
    checked: VersionOptions
    game: Game | None
    undone: list[str]
    opened: dict[object, Subject | PlayprobeError] = field(default_factory=dict)

    def open(self, scenario: Scenario) -> Subject:
        settings, file = self.settings, scenario.path or Path()
        game, build = self.game or scenario.game, settings.build or scenario.build
        # A GAME file is looked for beside the scenario, then in each folder above it.
        search = () if self.game else file.absolute().parents
        home = next((f for f in search if os.path.lexists(f / scenario.game)), None)
        versions = [settings.at]
        if self.undone:
            last = last_check(file, None if Path(scenario.game).is_absolute() else home)
            given = (settings.old or self.checked.old, settings.at or self.checked.new)
            versions = [*versions_to_undo_between(*given, last)]
        key = (game, home, build, *versions)
        if key not in self.opened:
            if scenario.build not in (None, build):
                log.info("%s was found with another build: %s", file.name, scenario.build)
            own = replace(settings, build=build)
            try:
                *older, new = self.stack.enter_context(
                    open_versions(game, versions, own, search, staged=True)
                )
                if self.undone:
                    new = without_edits(older[0], new, self.undone, last)
                self.opened[key] = new
            except PlayprobeError as error:
                self.opened[key] = error
        if isinstance(subject := self.opened[key], PlayprobeError):
            raise subject
        return subject


def _tried(scenario: Scenario, run: Callable[[], ScenarioResult]) -> ScenarioResult:
    try:
        return run()
    except PlayprobeError as error:
        return _unplayed(scenario.name, scenario.path, str(error))


def _unplayed(name: str, file: Path | None, error: str) -> ScenarioResult:
    file = file or Path()
    why = error if str(file) in error else f"{file}: {error}"
    return ScenarioResult(name, file, 0, [why], played=False)


def _summed(
    scenario: Scenario, repeats: Iterable[list[str]], settings: ReplayOptions
) -> ScenarioResult:
    steps, runs = len(scenario.inputs), list(repeats)
    failures, passes = next(filter(None, runs), []), runs.count([])
    path = scenario.path or Path()
    return ScenarioResult(
        scenario.name, path, steps, failures, len(runs), passes, settings.min_pass_rate
    )


def _write_report(outcome: Replay, out: OutFolder) -> None:
    scenarios = [
        {
            "name": result.name,
            "scenario": os.path.relpath(result.path, out.path),
            "passed": result.passed,
            "played": result.played,
            "failures": result.failures,
            "runs": result.runs,
            "pass_rate": result.pass_rate,
        }
        for result in outcome.results
    ]
    metrics = {"steps": sum(result.steps for result in outcome.results)}
    fields = {"command": "replay", "status": outcome.status, "scenarios": scenarios}
    add_report(out, fields | {"metrics": metrics})
    add_rows(out, "replay", [*map(_row, outcome.results)], outcome.status, outcome.errors)
    out.commit(outcome)


def _row(result: ScenarioResult) -> Row:
    outcome: Outcome = "passed" if result.passed else "failed"
    detail = "\n".join([str(result.path), *result.failures])
    return Row(
        "scenarios",
        f"scenario {outcome if result.played else 'not played'}",
        result.name,
        outcome,
        detail=detail,
    )
