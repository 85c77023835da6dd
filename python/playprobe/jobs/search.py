"""`check` and `explore`: search one or two versions, and keep what was learned."""

from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.accepted import accepted_file, read_accepted
from playprobe.agents.choice import choose_agent
from playprobe.errors import PlayprobeError
from playprobe.jobs.briefing import Briefing, brief
from playprobe.jobs.explaining import explain
from playprobe.jobs.guiding import aim_models
from playprobe.jobs.memory import Memory, aims_of
from playprobe.jobs.opening import (
    Game,
    Version,
    check_folders,
    job_options,
    open_versions,
    required,
)
from playprobe.jobs.publish import conclude, publishing_errors
from playprobe.jobs.reporting import report_of
from playprobe.jobs.running import run_job
from playprobe.jobs.stored import StoredScenarios
from playprobe.out_folder import OutFolder
from playprobe.report import Report
from playprobe.settings import Settings
from playprobe.settings_file import resolve_settings
from playprobe.subjects import Subject
from playprobe.subjects.provenance import check_provenance, guarding_originals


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
    versions = old_and_new(settings, "check")
    return search("check", settings, versions)


def explore(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Plays one version for coverage, faults and episodes. Options are in docs/settings.md."""
    settings = resolve_settings("explore", {"game": game, "at": at, **options}, config)
    return search("explore", settings, {"at": settings.at})


def old_and_new(settings: Settings, command: str) -> dict[str, Any]:
    """The two versions to compare. An error for a missing argument shows how to call `command`."""
    example = f"playprobe {command} game.py --old git:v1.4 --new ."
    required(settings.game, "GAME", example)
    return {
        "old": required(settings.old, "--old", example),
        "new": required(settings.new, "--new", example),
    }


def search(
    command: str,
    settings: Settings,
    versions: dict[str, Any],
    job: str = "",
    with_notes: bool = True,
) -> Report:
    """`job` is who the files in `out` belong to, if that is not the command."""
    game = required(settings.game, "GAME", f"playprobe {command} game.py")
    check_folders(settings)
    out = OutFolder(settings.out, job or command)
    with (
        publishing_errors(out, command),
        open_versions(game, list(versions.values()), settings) as subjects,
    ):
        return search_subjects(
            command, settings, dict(zip(versions, subjects, strict=True)), out, with_notes
        )


def search_subjects(
    command: str,
    settings: Settings,
    roles: dict[str, Subject],
    out: OutFolder,
    with_notes: bool = True,
) -> Report:
    subjects = list(roles.values())
    game = subjects[-1].game
    with choose_agent(settings, game, guided=len(subjects) == 2) as agent:
        options = job_options(settings, *subjects)
        agent.apply(options, game)
        briefing = (
            brief(settings, subjects[0], subjects[1], with_notes)
            if len(subjects) == 2
            else Briefing()
        )
        briefing.accepted = read_accepted(accepted_file(settings.accepted))
        stored = StoredScenarios(settings, out, *subjects) if len(subjects) == 2 else None
        memory = Memory(settings, subjects)
        if len(subjects) == 2 and settings.llm and not options.live_model:
            from playprobe.jobs.consulting import consult  # Its libraries are slow to import.

            consult(briefing, settings, memory.store, out, *subjects)
        if stored:
            changed = [*(note.text for note in briefing.notes), *briefing.diff.names]
            briefing.proposals += stored.scripts(changed)
            briefing.notices += stored.notices
        options.notes = briefing.core_notes()
        options.keep_episodes = bool(settings.extractor)
        options.aims = aims_of(briefing, memory.store, subjects, agent)
        if len(subjects) == 2:
            goals = briefing.changed_functions(memory.store, [each.version for each in subjects])
            briefing.notices += aim_models(options, agent, settings, game, goals)
        hauls = []
        if settings.cluster:
            from playprobe.jobs.scouting import scout

            scouted = scout(settings, subjects, agent, options.aims, memory.lore())
            hauls, briefing.cluster_seconds = scouted.hauls, scouted.seconds
            options.seconds, options.steps = scouted.rest.budget or 0, scouted.rest.steps
            briefing.notices += scouted.notices
        edits, hybrid = briefing.core_edits(), briefing.hybrid if briefing.update else None
        with guarding_originals(subjects):
            result = run_job(
                lambda control: _core.hunt(subjects, options, control, hauls, edits, hybrid)
            )
    briefing.notices += check_provenance(subjects)
    explanation = explain(result, briefing.edits, briefing.notes, briefing.accepted)

    memory.keep(result, briefing, agent)
    if stored and not result.interrupted:
        try:
            briefing.stored = stored.judge(result, explanation.findings)
            briefing.failures += stored.failures
        except (PlayprobeError, OSError, KeyboardInterrupt) as error:  # Keep what play found.
            briefing.failures.append(f"Stored scenarios were not run: {str(error) or 'Ctrl-C'}.")
    report = report_of(command, settings, roles, result, explanation, briefing, memory.store, out)
    return conclude(report, settings, subjects, out)
