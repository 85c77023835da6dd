"""`check`: finds what each edit of an update did to play."""

from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import accepted_file, read_accepted
from playprobe.formats.report import Report
from playprobe.jobs.concluding.explaining import explain
from playprobe.jobs.concluding.publish import conclude
from playprobe.jobs.concluding.reporting import report_of
from playprobe.jobs.preparing.briefing import brief
from playprobe.jobs.preparing.guides import aim_models
from playprobe.jobs.preparing.opening import Game, Version, game_of, job_options, required
from playprobe.jobs.running import run_job
from playprobe.jobs.scenarios.stored import StoredScenarios
from playprobe.jobs.searching.search import opened, search_on_cluster
from playprobe.jobs.searching.stored_state import StoredState
from playprobe.jobs.surveying.choosing import surveyed
from playprobe.notes import Notes, notes_from_git, read_notes
from playprobe.options.commands.check import CheckOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.provenance.checking import check_provenance, guarding_originals
from playprobe.versions.workspace.subject import Subject


def check(
    game: Game | None = None,
    old: Version | None = None,
    new: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Finds what changed, and what broke, between two versions. See docs/reference/settings.md."""
    given = {"game": game, "old": old, "new": new, **options}
    settings = resolve_settings(CheckOptions, "check", given, config)
    with opened("check", settings, old_and_new(settings, "check")) as (both, out):
        return check_subjects(settings, both, notes_of(settings, both), out)


def old_and_new(settings: CheckOptions, command: str) -> list[Any]:
    """The two versions to compare. An error for a missing argument shows how to call `command`."""
    example = f"playprobe {command} game.py --old git:v1.4 --new ."
    game_of(settings, example, settings.new)
    return [required(settings.old, "--old", example), required(settings.new, "--new", example)]


def notes_of(settings: CheckOptions, subjects: list[Subject]) -> Notes | None:
    old, new = subjects
    if settings.notes:
        return read_notes(settings.notes, old.version, new.version)
    return notes_from_git(new.origin, old.version, new.version) if new.origin else None


def check_subjects(
    settings: CheckOptions, subjects: list[Subject], notes: Notes | None, out: OutFolder
) -> Report:
    old, new = subjects
    settings, survey_masks = surveyed(settings, subjects)
    with choose_agent(settings, new.game, guided=True) as agent:
        options = job_options(settings, old, new)
        agent.apply(options, new.game)
        briefing = brief(old, new, notes)
        briefing.survey_masks = survey_masks
        briefing.accepted = read_accepted(accepted_file(settings.accepted))
        stored = StoredScenarios(settings.scenarios, settings, out, old, new)
        memory = StoredState(settings, subjects)
        if settings.llm and not options.live_model:
            from playprobe.commands.check.llm_advice import consult  # Slow to import.

            consult(briefing, settings, memory.store, out, old, new)
        changed = [*(note.text for note in briefing.notes), *briefing.diff.names]
        briefing.proposals += stored.scripts(changed)
        briefing.notices += stored.notices
        options.notes = briefing.core_notes()
        options.keep_episodes = bool(settings.extractor)
        options.aims = memory.aims(briefing, agent)
        goals = briefing.changed_functions(memory.store, [old.version, new.version])
        briefing.notices += aim_models(options, agent, settings, new.game, goals)
        earlier = search_on_cluster(settings, subjects, agent, options, memory, briefing)
        edits, hybrid = briefing.core_edits(), briefing.hybrid
        with guarding_originals(subjects):
            result = run_job(
                lambda control: _core.check(subjects, options, control, earlier, edits, hybrid)
            )
    briefing.notices += check_provenance(subjects)
    explanation = explain(result, briefing.edits, briefing.notes, briefing.accepted)

    memory.keep(result, briefing, agent)
    if not result.interrupted:
        try:
            briefing.stored = stored.judge(result, explanation.findings)
            briefing.failures += stored.failures
        except (PlayprobeError, OSError, KeyboardInterrupt) as error:  # Keep what play found.
            briefing.failures.append(f"Stored scenarios were not run: {str(error) or 'Ctrl-C'}.")
    roles = {"old": old, "new": new}
    report = report_of("check", settings, roles, result, explanation, briefing, memory.store, out)
    return conclude(report, settings, subjects, out)
