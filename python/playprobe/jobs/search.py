"""`check` and `explore`: search one or two versions, and write down what was found."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import AgentChoice, choose_agent
from playprobe.errors import Interrupted, PlayprobeError
from playprobe.jobs.evidence import ScenarioWriter
from playprobe.jobs.running import Game, Version, job_options, log, required, run_job
from playprobe.report import FILE_NAME, Report
from playprobe.settings import Settings, resolve_settings
from playprobe.state import GameState
from playprobe.subjects import Subject, open_subjects


def check(
    game: Game | None = None,
    old: Version | None = None,
    new: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Finds what changed, and what broke, between two versions. Options are in docs/settings.md."""
    settings = resolve_settings("check", {"game": game, "old": old, "new": new, **options}, config)
    example = "playprobe check game.py --old git:v1.4 --new ."
    required(settings.game, "GAME", example)
    versions = {
        "old": required(settings.old, "--old", example),
        "new": required(settings.new, "--new", example),
    }
    notices = []
    if settings.notes:
        if not settings.notes.is_file():
            raise PlayprobeError(f"there is no notes file {settings.notes}: check the path")
        notices.append("This release does not read notes, so every change counts as undeclared.")
    return search("check", settings, versions, notices)


def explore(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Plays one version for coverage, faults and episodes. Options are in docs/settings.md."""
    settings = resolve_settings("explore", {"game": game, "at": at, **options}, config)
    return search("explore", settings, {"at": settings.at}, [])


def search(
    command: str, settings: Settings, versions: dict[str, Any], notices: list[str]
) -> Report:
    game = required(settings.game, "GAME", f"playprobe {command} game.py")
    check_folders(settings)
    folders = (settings.out, settings.state)
    with (
        choose_agent(settings) as agent,
        open_subjects(game, list(versions.values()), exclude=folders, say=log.info) as subjects,
    ):
        options = job_options(settings)
        agent.apply(options, subjects[-1].game)
        if command == "explore":
            options.renames = {}
        result = run_job(lambda control: _core.hunt(subjects, options, control))

    roles = dict(zip(versions, subjects, strict=True))
    report = report_of(command, settings, roles, result, notices)
    conclude(report, settings, subjects[-1], agent, result)
    return report


def conclude(
    report: Report,
    settings: Settings,
    played: Subject,
    agent: AgentChoice,
    result: _core.HuntResult,
) -> None:
    """Writes the report, and adds to what is remembered of the game."""
    report.write()
    state = GameState(settings.state, report.game)
    state.add_shown_facts({fact for coverage in result.coverage for fact in coverage.facts})
    if result.episodes:
        state.save_episodes(played.version, agent.label, settings.seed, result.episodes)
    if report.interrupted:
        raise Interrupted(report)


def check_folders(settings: Settings) -> None:
    """Before the search, so that a minute's work is not lost at its end."""
    for option, folder in (("--out", settings.out), ("--state", settings.state)):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise PlayprobeError(
                f"{nearest} is not a folder that can be written to: give another {option}"
            )


def report_of(
    command: str,
    settings: Settings,
    subjects: dict[str, Subject],
    result: _core.HuntResult,
    notices: list[str],
) -> Report:
    writer = ScenarioWriter(settings, subjects)
    findings = [writer.write(found) for found in result.findings if not found.in_both]
    known_faults = [writer.write(found) for found in result.findings if found.in_both]
    writer.remove_outdated()
    shortfall = _shortfall(settings, result)
    failed = any(finding.kind in settings.fail_on for finding in findings)
    origins = result.origins[-len(subjects) :]
    shown = {"<text>"}.union(*(coverage.facts for coverage in result.coverage))
    masked = {
        mask: "masked in the settings" + ", but matches no fact" * (not _matches(shown, [mask]))
        for mask in settings.mask
    } | {fact: f"it varies between two plays: {how}" for fact, how in result.masked.items()}
    coverage = result.coverage[-1]
    return Report(
        command=command,
        game=next(reversed(subjects.values())).game,
        versions={
            role: {"name": subject.version, "loaded_from": origin}
            for (role, subject), origin in zip(subjects.items(), origins, strict=True)
        },
        status=1 if failed else 2 if result.interrupted or shortfall else 0,
        interrupted=result.interrupted,
        findings=findings,
        known_faults=known_faults,
        notes=[],
        masked=[{"fact": fact, "reason": reason} for fact, reason in masked.items()],
        unconfirmed=[
            {
                "summary": u.summary,
                "reason": u.reason,
                "seed": u.script.seed,
                "actions": u.script.actions,
            }
            for u in result.unconfirmed
        ],
        notices=[*notices, *result.notices, *filter(None, [shortfall])],
        metrics=_metrics(result, comparing=len(subjects) == 2),
        coverage={
            "functions": {file: sorted(names) for file, names in coverage.functions.items()},
            "lines": {file: sorted(numbers) for file, numbers in coverage.lines.items()},
            "tasks": coverage.tasks,
        },
        path=settings.out / FILE_NAME,
    )


def _matches(names: set[str], masks: Sequence[str]) -> set[str]:
    return {n for n in names if any(n == mask or fnmatchcase(n, mask) for mask in masks)}


def _shortfall(settings: Settings, result: _core.HuntResult) -> str | None:
    """Why this run cannot say that there is nothing to fix."""
    if result.interrupted:
        return None
    if not result.sound_steps:
        return "Nothing was tested: after every reset the game is over, or fails, or is stuck."
    shown = result.coverage[-1].facts - {"done", "truncated"} | {"<text>"}
    if _matches(shown, settings.mask) == shown:
        return "Nothing was compared: the masks cover every fact and the text."
    if result.unjudged:
        return f"{result.unjudged} suspected causes were left unjudged. Raise --budget."
    return None


def _metrics(result: _core.HuntResult, *, comparing: bool) -> dict[str, int | float]:
    coverage = result.coverage[-1]
    return {
        "steps": result.steps,
        **({"steps_compared": result.compared_steps} if comparing else {}),
        "functions_reached": sum(map(len, coverage.functions.values())),
        "lines_reached": sum(map(len, coverage.lines.values())),
        "tasks": len(coverage.tasks),
        "tasks_done": sum(coverage.tasks.values()),
        "worker_deaths": result.worker_deaths,
        "seconds": round(result.seconds, 2),
    }
