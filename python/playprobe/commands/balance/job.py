"""`balance`: compares win rates and other statistics of play, and says which edit moved each."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import POLICY, choose_agent
from playprobe.agents.models import learner_of
from playprobe.commands.check.job import notes_of, old_and_new
from playprobe.errors import PlayprobeError
from playprobe.formats.accepted import accepted_file, read_accepted
from playprobe.formats.report import Report
from playprobe.jobs.concluding.explaining import explain
from playprobe.jobs.concluding.publish import conclude
from playprobe.jobs.concluding.reporting import report_of
from playprobe.jobs.preparing.briefing import brief
from playprobe.jobs.preparing.opening import Game, Version, job_options
from playprobe.jobs.running import run_job
from playprobe.jobs.searching.search import opened
from playprobe.jobs.surveying.choosing import surveyed
from playprobe.options.commands.check import CheckOptions
from playprobe.options.groups import DEFAULT_AGENT
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.provenance.checking import check_provenance, guarding_originals


def balance(
    game: Game | None = None,
    old: Version | None = None,
    new: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Takes the options of `check`. An `agent` or a `model` plays beside random play and search."""
    given = {"game": game, "old": old, "new": new, **options}
    settings = resolve_settings(CheckOptions, "balance", given, config)
    if settings.model and settings.agent == DEFAULT_AGENT:
        settings = replace(settings, agent=learner_of(settings.model) or "ppo")
    with opened("balance", settings, old_and_new(settings, "balance")) as (subjects, out):
        before, after = subjects
        if after.story:
            raise PlayprobeError("a story has no matches to count: use `playprobe playtest`")
        settings, survey_masks = surveyed(settings, subjects)
        briefing = brief(before, after, notes_of(settings, subjects))
        briefing.survey_masks = survey_masks
        briefing.accepted = read_accepted(accepted_file(settings.accepted))
        with choose_agent(settings, after.game) as agent:
            if agent.name not in (DEFAULT_AGENT, POLICY) and not (
                agent.name == "ppo" and agent.file
            ):
                raise PlayprobeError(
                    f"{agent.label} cannot play matches: give a trained ppo with --model, or a "
                    "policy with --agent FILE.py. Random play and tree search always play"
                )
            job = job_options(settings, before, after)
            job.shapes = False
            agent.apply(job, after.game)
            earlier: list[bytes] = []
            if settings.cluster:
                from playprobe.commands.balance.spreading import play_on_cluster  # Dask is slow.

                earlier = play_on_cluster(settings, subjects, agent, job, briefing)
            edits, hybrid = briefing.core_edits(), briefing.hybrid
            with guarding_originals(subjects):
                result = run_job(
                    lambda control: _core.balance(subjects, job, control, earlier, edits, hybrid)
                )
        briefing.notices += check_provenance(subjects)
        explanation = explain(result, briefing.edits, briefing.notes, briefing.accepted)
        roles = {"old": before, "new": after}
        report = report_of("balance", settings, roles, result, explanation, briefing, None, out)
        return conclude(_about_shifts(report), settings, subjects, out)


def _about_shifts(report: Report) -> Report:
    """Matches are not traced, so they say nothing of the other edits and notes."""
    edits = [edit for edit in report.edits if edit["findings"]]
    ids = {edit["id"] for edit in edits}
    judged = {"verdict": "exercised", "reason": "it declares a shift; `check` judges its words"}
    notes = [
        note | judged | {"edits": [each for each in note["edits"] if each in ids]}
        for note in report.notes
        if note["declares"]
    ]
    coverage: dict[str, Any] = report.coverage | {"changed_lines": {}, "changed_lines_missed": {}}
    return replace(report, edits=edits, notes=notes, coverage=coverage)
