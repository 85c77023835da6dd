"""`doctor`: vets a game and its adapter before any search is spent on them."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.commands.doctor.checks import Check, checks_of
from playprobe.errors import PlayprobeError, some_of
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import add_report
from playprobe.jobs.preparing.opening import Game, Version, game_of, job_options, open_versions
from playprobe.jobs.running import run_job
from playprobe.jobs.surveying.choosing import surveyed
from playprobe.options.groups import AgentRunOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.workspace.subject import Subject

_BUDGET_SECONDS = 10


@dataclass(frozen=True)
class Diagnosis:
    game: str
    loaded_from: str
    checks: list[Check]
    idle_actions: list[str]
    notices: list[str]
    metrics: dict[str, int | float]

    @property
    def status(self) -> int:
        return 1 if any(check.result == "problem" for check in self.checks) else 0


def doctor(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Diagnosis:
    """Tries repeatability, snapshots, speed and actions. Writes a report if `out` is given."""
    given = {"game": game, "at": at, **options}
    settings = resolve_settings(
        AgentRunOptions, "doctor", given, config, {"budget": _BUDGET_SECONDS}
    )
    target = game_of(settings, "playprobe doctor game.py")
    with (
        open_versions(target, [settings.at], settings, staged=True) as [subject],
        choose_agent(settings, subject.game) as agent,
    ):
        if subject.story:
            return _written(_of_story(subject), settings, options)
        settings, survey_masks = surveyed(settings, [subject])
        job = job_options(settings, subject)
        agent.apply(job, subject.game)
        seen = run_job(lambda control: _core.doctor(subject, job, control), grace=0)
    if seen.steps == 0:
        reason = seen.faults[0] if seen.faults else "the game is over, or allows no action"
        raise PlayprobeError(f"no step could be played after a reset: {reason}")

    idle = [action for action, effective in seen.coverage.actions.items() if not effective]
    diagnosis = Diagnosis(
        game=subject.game,
        loaded_from=seen.info.origin,
        checks=checks_of(seen, idle),
        idle_actions=idle,
        notices=[*seen.info.notices, *_reasons(survey_masks)],
        metrics={
            "steps": seen.steps,
            "steps_per_second": round(seen.steps_per_second),
            "functions_reached": sum(map(len, seen.coverage.functions.values())),
        },
    )
    return _written(diagnosis, settings, options)


def _reasons(masks: dict[str, str]) -> list[str]:
    return [
        f"Masked: {some_of([fact for fact in masks if masks[fact] == why])} ({why})"
        for why in dict.fromkeys(masks.values())
    ]


def _of_story(subject: Subject) -> Diagnosis:
    from playprobe.playtesting.staging import story_of  # Its libraries are slow to import.

    story = story_of(subject)
    assert story
    way = " > ".join(chapter.id for chapter in story.chapters)
    checks = [
        Check("files", "ok", f"characters: {', '.join(story.characters)}; chapters: {way}"),
        Check("repeatable", "warning", "not tried: a story on a live model is exempt"),
    ]
    return Diagnosis(subject.game, "", checks, [], ["`playtest` plays it."], {"steps": 0})


def _written(diagnosis: Diagnosis, settings: AgentRunOptions, options: dict[str, Any]) -> Diagnosis:
    if options.get("out") is not None:
        fields = {"command": "doctor", "status": diagnosis.status}
        out = OutFolder(settings.out, "doctor")
        add_report(out, fields | asdict(diagnosis))
        out.commit(diagnosis)
    return diagnosis
