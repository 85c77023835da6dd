"""`explore`: searches one version, and keeps what was learned."""

from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import accepted_file, read_accepted
from playprobe.formats.report import Report
from playprobe.jobs.concluding.explaining import explain
from playprobe.jobs.concluding.publish import conclude
from playprobe.jobs.concluding.reporting import report_of
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.opening import Game, Version, job_options
from playprobe.jobs.running import run_job
from playprobe.jobs.searching.search import opened, search_on_cluster
from playprobe.jobs.searching.stored_state import StoredState
from playprobe.jobs.surveying.choosing import surveyed
from playprobe.options.groups import SearchOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.provenance.checking import check_provenance, guarding_originals
from playprobe.versions.workspace.subject import Subject


def explore(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Plays one version for coverage, faults and episodes. See docs/reference/settings.md."""
    given = {"game": game, "at": at, **options}
    settings = resolve_settings(SearchOptions, "explore", given, config)
    with opened("explore", settings, [settings.at]) as ([subject], out):
        return explore_subject(settings, subject, out)


def explore_subject(settings: SearchOptions, subject: Subject, out: OutFolder) -> Report:
    subjects = [subject]
    settings, survey_masks = surveyed(settings, subjects)
    with choose_agent(settings, subject.game, guided=False) as agent:
        options = job_options(settings, subject)
        agent.apply(options, subject.game)
        briefing = Briefing(accepted=read_accepted(accepted_file(settings.accepted)))
        briefing.survey_masks = survey_masks
        memory = StoredState(settings, subjects)
        options.keep_episodes = bool(settings.extractor)
        options.aims = memory.aims(briefing, agent)
        earlier = search_on_cluster(settings, subjects, agent, options, memory, briefing)
        with guarding_originals(subjects):
            result = run_job(lambda control: _core.explore(subject, options, control, earlier))
    briefing.notices += check_provenance(subjects)
    explanation = explain(result, [], [], briefing.accepted)
    memory.keep(result, briefing, agent)
    roles = {"at": subject}
    report = report_of("explore", settings, roles, result, explanation, briefing, memory.store, out)
    return conclude(report, settings, subjects, out)
