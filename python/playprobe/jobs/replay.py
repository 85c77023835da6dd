"""`replay`: runs scenarios, each in a fresh process."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.jobs.debugging import debug
from playprobe.jobs.expectations import Expectations
from playprobe.jobs.golden import GoldenRunner, is_staged
from playprobe.jobs.opening import Game, Version, open_versions
from playprobe.jobs.publish import publish_rows
from playprobe.jobs.running import log, run_job
from playprobe.jobs.scenario_run import ScenarioResult, run_scenario
from playprobe.jobs.undoing import edit_ids, last_check, versions_to_undo_between, without_edits
from playprobe.playtesting.staging import PATIENCE
from playprobe.publishing.rows import Outcome, Row
from playprobe.report import write_report
from playprobe.scenario import Scenario, find_scenarios
from playprobe.settings import Settings
from playprobe.settings_file import resolve_settings
from playprobe.subjects import Subject


@dataclass(frozen=True)
class Replay:
    results: list[ScenarioResult]

    @property
    def status(self) -> int:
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
    """
    settings = resolve_settings("replay", {"at": at, **options}, config)
    undone = [] if undo is None else edit_ids(undo)
    if options.get("old") is not None and not undone:
        raise PlayprobeError("--old is for --undo. To play the old version, give it as --at")
    # The versions of an update are most often in the file's table for `check`.
    checked = resolve_settings("check", {}, config) if undone else settings
    scenarios = find_scenarios([paths] if isinstance(paths, str | os.PathLike) else paths, scenario)
    if under and len(scenarios) > 1:
        raise PlayprobeError(
            f"a debugger takes one scenario, and there are {len(scenarios)}: name its file, or "
            "give --scenario"
        )
    with ExitStack() as stack:
        opened: dict[object, Subject] = {}
        subjects = []
        for each in scenarios:
            file = each.path or Path()
            # A GAME file is looked for beside the scenario, then in each folder above it.
            search = () if game else file.absolute().parents
            home = next((f for f in search if os.path.lexists(f / each.game)), None)
            versions = [settings.at]
            if undone:
                last = last_check(file, None if Path(each.game).is_absolute() else home)
                given = (settings.old or checked.old, settings.at or checked.new)
                versions = [*versions_to_undo_between(*given, last)]
            key = (game or each.game, home, settings.build or each.build, *versions)
            if key not in opened:
                own = replace(settings, build=settings.build or each.build)
                if each.build not in (None, own.build):
                    log.info("%s was found with another build: %s", file.name, each.build)
                opening = open_versions(game or each.game, versions, own, search, staged=True)
                try:
                    *older, new = stack.enter_context(opening)
                    opened[key] = without_edits(older[0], new, undone, last) if undone else new
                except PlayprobeError as error:
                    raise PlayprobeError(f"{file}: {error}") from None
            subjects.append(opened[key])

        staged = [is_staged(*pair) for pair in zip(scenarios, subjects, strict=True)]
        if under and staged[0]:
            raise PlayprobeError("a debugger cannot play a text game's scenario: leave it out")
        if under:
            # A debugger's game is not renamed, as a job's is.
            debug(subjects[0], Expectations(scenarios[0], {}).script(), under)

        def run_all(control: _core.Control) -> list[ScenarioResult]:
            with ThreadPoolExecutor(settings.jobs) as pool:
                run = partial(run_scenario, settings=settings, control=control)
                return list(
                    pool.map(run, *(compress(each, plain) for each in (scenarios, subjects)))
                )

        plain = [not each for each in staged]
        results = iter(run_job(run_all, grace=0))
        patient = resolve_settings("replay", {"at": at, **options}, config, PATIENCE)
        golden = GoldenRunner(stack, patient, settings.out if options.get("out") else None)
        outcome = Replay(
            [
                _summed(each, [*golden.run(each, subject)], settings) if on_stage else next(results)
                for each, subject, on_stage in zip(scenarios, subjects, staged, strict=True)
            ]
        )

    if options.get("out") is not None:
        _write_report(outcome, settings.out)
    return outcome


def _summed(scenario: Scenario, runs: list[list[str]], settings: Settings) -> ScenarioResult:
    steps = len(scenario.inputs)
    failures, passes = next(filter(None, runs), []), runs.count([])
    path = scenario.path or Path()
    return ScenarioResult(
        scenario.name, path, steps, failures, len(runs), passes, settings.min_pass_rate
    )


def _write_report(outcome: Replay, out: Path) -> None:
    scenarios = [
        {
            "name": result.name,
            "scenario": os.path.relpath(result.path, out),
            "passed": result.passed,
            "failures": result.failures,
            "runs": result.runs,
            "pass_rate": result.pass_rate,
        }
        for result in outcome.results
    ]
    metrics = {"steps": sum(result.steps for result in outcome.results)}
    fields = {"command": "replay", "status": outcome.status, "scenarios": scenarios}
    # Those of the earlier report may be the very ones that were played.
    write_report(out, fields | {"metrics": metrics}, keep_scenarios=True)
    publish_rows(out, "replay", [*map(_row, outcome.results)], outcome.status)


def _row(result: ScenarioResult) -> Row:
    outcome: Outcome = "passed" if result.passed else "failed"
    detail = "\n".join([str(result.path), *result.failures])
    return Row("scenarios", f"scenario {outcome}", result.name, outcome, detail=detail)
