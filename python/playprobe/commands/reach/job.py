"""`reach`: a short scenario that gets to a function or a line, or a suite for all functions."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.commands.reach.nearness import nearness
from playprobe.commands.reach.targets import Code, Target, unknown_function
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import FILE_NAME, add_report
from playprobe.formats.scenario import Expect, Turn
from playprobe.jobs.concluding.scenario_writer import add_scenario, scenario_of
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.guides import aim_models
from playprobe.jobs.preparing.opening import (
    Game,
    Version,
    check_folders,
    game_of,
    job_options,
    open_versions,
)
from playprobe.jobs.preparing.targets import Targets
from playprobe.jobs.running import run_job
from playprobe.jobs.searching.stored_state import StoredState
from playprobe.options.groups import SearchOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.workspace.subject import Subject

_MOST_AIMED = 300  # Of `--all`. Finding what guards each takes a moment.


@dataclass(frozen=True)
class ReachScenario:
    scenario: str  # Relative to the report.
    steps: int
    reaches: list[str]


@dataclass(frozen=True)
class Reached:
    """docs/how-to/reach.md gives the meaning of each field."""

    game: str
    version: str
    status: int
    scenarios: list[ReachScenario]
    not_reached: list[dict[str, str]]
    notices: list[str]
    metrics: dict[str, int | float]
    path: Path


def reach(
    game: Game | None = None,
    target: str | None = None,
    at: Version | None = None,
    *,
    all: bool = False,
    config: Path | None = None,
    **options: Any,
) -> Reached:
    """`target` is a function or FILE:LINE. With `all`, every function is one."""
    settings = resolve_settings(SearchOptions, "reach", {"game": game, "at": at, **options}, config)
    game = game_of(settings, "playprobe reach kitchen accept_dish")
    if all == (target is not None):
        raise PlayprobeError("give either a TARGET, such as a function or game.py:88, or --all")
    check_folders(settings)
    with open_versions(game, [settings.at], settings) as [subject]:
        code = Code(subject)
        targets = sorted(code.functions) if target is None else [code.find(target)]
        aimed = Targets.under(subject.files)
        for each in targets[:_MOST_AIMED]:
            aimed.add({each.file: code.first_lines(each)})
        result, notices = play_toward(subject, targets, settings, aimed, everything=all)
        coverage = result.coverage
        entered = {
            Target(file, name) for file, names in coverage.functions.items() for name in names
        }
        if not entered:
            raise PlayprobeError("none of the game's code was traced: see `playprobe doctor`")
        reached = {
            Target(each.file, "" if each.line else each.function, each.line)
            for arrival in result.arrivals
            for step in arrival.reached
            for each in step
        }
        if all:  # A script that play never entered may be a test or a tool.
            ours = (each for each in targets if code.complete or each.file in coverage.functions)
            missed = sorted({*ours, *entered} - reached)
        else:
            missed = [] if reached else targets
        if missed and not missed[0].file:
            raise unknown_function(missed[0].function, code.functions | entered)
        needs = {each: aimed.why_not(at, coverage) for at, each in enumerate(targets[:_MOST_AIMED])}
        not_reached = [
            {
                "target": str(each),
                "nearest": nearness(each, code, coverage, subject.files, needs.get(each, "")),
            }
            for each in missed
        ]

    out = OutFolder(settings.out, "reach")
    routes = [_write(arrival, targets, subject, settings, out) for arrival in result.arrivals]
    metrics: dict[str, int | float] = {
        "steps": result.steps,
        "functions_reached": len(entered),
        "targets": len(reached) + len(missed),
        "targets_reached": len(reached),
        "search_seconds": round(result.search_seconds, 2),
        "seconds": round(result.seconds, 2),
    }
    status = 0 if routes and (all or not missed) else 1
    path = settings.out / FILE_NAME
    outcome = Reached(
        subject.game, subject.version, status, routes, not_reached, notices, metrics, path
    )
    fields = {name: value for name, value in asdict(outcome).items() if name != "path"}
    add_report(out, {"command": "reach"} | fields)
    out.commit(outcome)
    return outcome


def play_toward(
    subject: Subject,
    targets: list[Target],
    settings: SearchOptions,
    aimed: Targets | None = None,
    *,
    everything: bool,
    guided: bool = True,
) -> tuple[_core.ReachResult, list[str]]:
    # Planned play is aimed at a target as it would be at a change there.
    briefing = Briefing(targets=aimed or Targets())
    for each in [] if everything else targets:
        briefing.diff.functions[each.file] = {each.function}
        briefing.diff.playable[each.file] = {each.line} - {0}
        briefing.diff.names.append(each.function)
    with choose_agent(settings, subject.game, guided=True) as agent:
        job = job_options(settings, subject)
        agent.apply(job, subject.game)
        memory = StoredState(settings, [subject])
        job.aims = memory.aims(briefing, agent)
        wanted = [_core.Target(*each) for each in targets]
        goals = [_core.Function(each.function, each.file) for each in targets]
        notices = []
        if guided:
            notices = aim_models(job, agent, settings, subject.game, goals, singly=not everything)
        result = run_job(lambda control: _core.reach(subject, wanted, everything, job, control))
    try:
        memory.keep_deepest(result.deepest)
    except (PlayprobeError, OSError) as error:  # What play found must not be lost with it.
        notices.append(f"The deepest play was not kept for the next run: {error}.")
    return result, [*notices, *result.notices]


def _write(
    arrival: _core.Arrival,
    targets: list[Target],
    subject: Subject,
    settings: SearchOptions,
    out: OutFolder,
) -> ReachScenario:
    script = arrival.script
    steps = [
        [targets[0] if each.line else Target(each.file, each.function) for each in step]
        for step in arrival.reached
    ]
    turns = [
        Turn(action, Expect(calls=tuple(dict.fromkeys(each.function for each in step))))
        for action, step in zip([None, *script.actions], steps, strict=True)
        if action is not None or step
    ]
    key = hashlib.sha256(repr((script.seed, turns)).encode()).hexdigest()[:6]
    file = f"scenarios/reach-{key}.yaml"
    names = [str(each) for step in steps for each in step]
    scenario = scenario_of(
        subject,
        settings,
        name=f"Reaches {names[-1]}" + f" and {len(names) - 1} more" * (len(names) > 1),
        seed=script.seed,
        ignore_invariants=tuple(sorted(arrival.broken)),
        turns=tuple(turns),
    )
    return ReachScenario(add_scenario(out, file, scenario), len(script.actions), names)
