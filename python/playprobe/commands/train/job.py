"""`train`: trains an agent, then lets it play, so that its episodes and findings are kept."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import AgentChoice, choose_agent
from playprobe.agents.learning import LEARNERS, load_learning, why_torch_has_no_gpu
from playprobe.commands.reach.job import play_toward
from playprobe.commands.reach.targets import Code
from playprobe.commands.train.courses import BY_FUNCTION, COURSES, Course, function_marks
from playprobe.commands.train.logbook import CURVE_FILE, Logbook
from playprobe.commands.train.run_folder import EPISODES_FILE, SEARCH_FILE, open_run
from playprobe.commands.train.sources import find_sources
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import accepted_file, read_accepted
from playprobe.formats.report import Report
from playprobe.formats.state import game_name
from playprobe.jobs.concluding.explaining import explain
from playprobe.jobs.concluding.publish import conclude
from playprobe.jobs.concluding.reporting import report_of
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.opening import (
    Game,
    Version,
    check_folders,
    game_of,
    job_options,
    open_versions,
)
from playprobe.jobs.running import log, run_job
from playprobe.jobs.searching.stored_state import StoredState
from playprobe.options.builtin import choose_device, latest_clean
from playprobe.options.commands.train import TrainOptions
from playprobe.options.groups import DEFAULT_AGENT, BudgetOptions, RunOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.versions.workspace.subject import Subject

# What the trained agent gets to play at the end: a share of the budget, up to a limit.
_PLAY_SHARE = 0.05
_MAX_PLAY_SECONDS = 15
_SEARCH_SHARE = 0.2


@dataclass(frozen=True)
class Training(Report):
    model: str  # The run's folder.
    evaluation: dict[str, float]
    functions: list[dict[str, Any]]  # CA2's marks for each.

    @property
    def folder(self) -> Path:
        """What `model` and `resume` take."""
        return Path(os.path.normpath(self.path.parent.resolve() / self.model))

    @property
    def curve(self) -> Path:
        return self.folder / CURVE_FILE


def train(
    agent: str,
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Training:
    """Trains `agent` on one version. See docs/how-to/training.md and ca2.md beside it."""
    if not isinstance(agent, str) or agent.partition(":")[0] not in LEARNERS:
        raise PlayprobeError(
            f"{agent!r} is no agent that can be trained: name one first, as in `train ppo GAME`"
        )
    given = {"agent": agent, "game": game, "at": at, **options}
    settings = resolve_settings(TrainOptions, "train", given, config)
    target = game_of(settings, "playprobe train ppo kitchen")
    version = settings.at
    if version is None and target in _core.builtin_names():
        version = latest_clean(str(target))
    course: Course = COURSES[agent.partition(":")[0]]()
    if settings.data and not course.replays:
        raise PlayprobeError("ppo learns from its own play alone: leave out --data")
    check_folders(settings)
    accepted = read_accepted(accepted_file(settings.accepted))
    with (
        choose_agent(replace(settings, model=settings.resume), training=True) as choice,
        open_versions(target, [version], settings) as [subject],
        open_run(settings, subject.game, choice.name) as file,
    ):
        load_learning()  # Its advice covers all that training needs.
        subject = subject.writing_to(file.parent)
        memory, logbook = StoredState(settings, [subject]), Logbook(file.parent)
        data = find_sources(settings, subject.game) if course.replays else []
        learning = _share(settings, course, playing=False)
        if course.replays and not settings.data and choice.settings.get("improve") != "0":
            learning, found = _search_first(learning, subject, file.with_name(SEARCH_FILE))
            data += found
        progress, suspects = _learn(learning, subject, replace(choice, file=file), data, logbook)
        play = _share(settings, course, playing=True)
        job = job_options(play, subject)
        replace(choice, file=file).apply(job, subject.game)
        job.suspects = suspects
        result = run_job(lambda control: _core.explore(subject, job, control, []))
        briefing = Briefing(
            notices=[*progress.notices, *course.notices(progress, logbook)], accepted=accepted
        )
        memory.keep(result, briefing, choice)
        if result.episodes:
            played = _core.EpisodeFile(subject.game, subject.version, choice.label, result.episodes)
            _core.save_episodes(played, file.with_name(EPISODES_FILE))

        out = OutFolder(settings.out, "train")
        report = report_of(
            "train",
            settings,
            {"at": subject},
            result,
            explain(result, [], [], accepted),
            briefing,
            memory.store,
            out,
        )
        marks = {name: round(value, 4) for name, value in progress.result.items()}
        evaluation = {
            name: value for name, value in marks.items() if not name.startswith(BY_FUNCTION)
        }
        means = {name: evaluation[name] for name in course.headline if name in evaluation}
        totals = {
            "steps": progress.new_steps,
            "model_steps": progress.steps,
            "steps_per_second": round(progress.new_steps / progress.seconds),
            "seconds": round(progress.seconds + result.seconds, 2),
        }
        training = Training(
            **vars(replace(report, metrics=report.metrics | means | totals)),
            model=os.path.relpath(file.parent.resolve(), settings.out.resolve()),
            evaluation=evaluation,
            functions=function_marks(marks),
        )
        conclude(training, settings, [subject], out)
    return training


def _share(settings: TrainOptions, course: Course, *, playing: bool) -> TrainOptions:
    """Seconds are split between training and playing. Steps are all for training."""
    if settings.steps:
        few = min(int(_PLAY_SHARE * settings.steps) + 1, course.most_play_steps)
        return replace(settings, steps=few) if playing else settings
    assert settings.budget
    seconds = min(_PLAY_SHARE * settings.budget, _MAX_PLAY_SECONDS)
    return replace(settings, budget=seconds if playing else settings.budget - seconds)


def _search_first(
    settings: TrainOptions, subject: Subject, file: Path
) -> tuple[TrainOptions, list[Path]]:
    """Planned play gets to functions that the trainer's own search would take long to find. Returns
    what is left of the budget, and where the episodes are."""
    start = time.monotonic()
    log.info("Searching for a way to each function")
    searching = replace(settings, agent=DEFAULT_AGENT, agent_options={}, observe=None, model=None)
    if settings.steps:
        searching = replace(searching, steps=int(_SEARCH_SHARE * settings.steps) + 1)
    else:
        searching = replace(searching, budget=_SEARCH_SHARE * (settings.budget or 0))
    targets = sorted(Code(subject).functions)
    result, _ = play_toward(subject, targets, searching, everything=True, guided=False)
    if settings.budget:
        left = settings.budget - (time.monotonic() - start)
        settings = replace(settings, budget=max(left, settings.budget / 2))
    episodes = [arrival.episode for arrival in result.arrivals]
    _core.save_episodes(_core.EpisodeFile(subject.game, subject.version, "reach", episodes), file)
    return settings, [file]


def _uses_gpu(settings: BudgetOptions, course: Course, game: str, choice: AgentChoice) -> bool:
    obstacle = course.why_not_gpu(game, choice)
    if (obstacle and settings.device == "auto") or choose_device(settings.device) == "cpu":
        return False
    if obstacle:
        raise PlayprobeError(f"{obstacle}: give --device cpu")
    reason = _core.why_no_cuda()
    if settings.device == "cuda":  # The trainer asks torch, which takes seconds.
        if reason:
            raise PlayprobeError(f"{reason}, or give --device cpu")
    elif course.needs_torch_on_gpu(choice) and (reason := why_torch_has_no_gpu()):
        log.warning("Running on the CPU, because %s.", reason)
    return reason is None


def _learn(
    settings: RunOptions, subject: Subject, choice: AgentChoice, data: list[Path], logbook: Logbook
) -> tuple[_core.TrainingProgress, list[_core.Suspect]]:
    course: Course = COURSES[choice.name]()
    file = choice.file
    assert file
    job = job_options(settings, subject)
    replace(choice, file=file if file.exists() else None).apply(job, subject.game)
    job.setup = choice.setup(subject.game)
    cuda = _uses_gpu(settings, course, subject.game, choice)
    sources = [*map(str, data)]
    code = f"{subject.version} {subject.fingerprint()} {settings.trace or ''}".strip()
    log.info("Training in %s", file.parent)

    def report(progress: _core.TrainingProgress) -> None:
        logbook.add(progress)
        if news := course.news(progress):
            log.info(f"{progress.seconds:6.0f} s {progress.steps:>14,} steps: {news}")

    try:
        progress, suspects = run_job(
            lambda control: _core.train(
                subject, job, cuda, course.replays, sources, code, control, report
            ),
            grace=10,
        )
        if progress.stopped:
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        if file.exists():
            log.warning("To go on from the checkpoint, add --resume %s", file.parent)
        raise
    finally:
        logbook.close(f"{choice.label} on {game_name(subject.game)}")
    return progress, suspects
