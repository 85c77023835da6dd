"""`train`: trains an agent, then lets it play, so that its episodes and findings are kept."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import AgentChoice, choose_agent
from playprobe.agents.learning import LEARNERS
from playprobe.builtin import choose_device, latest_clean
from playprobe.errors import PlayprobeError
from playprobe.jobs.briefing import Briefing
from playprobe.jobs.reporting import report_of
from playprobe.jobs.running import Game, Version, job_options, log, open_versions, required, run_job
from playprobe.jobs.search import Memory, check_folders, conclude
from playprobe.report import Report
from playprobe.settings import Settings, resolve_settings
from playprobe.state import game_name
from playprobe.subjects import Subject
from playprobe.training.logbook import CURVE_FILE, Logbook
from playprobe.training.run_folder import open_run

# What the trained agent gets to play at the end: a share of the budget, up to a limit.
_PLAY_SHARE = 0.05
_MAX_PLAY_SECONDS = 15
_MAX_PLAY_STEPS = 100_000


@dataclass(frozen=True)
class Training(Report):
    model: str  # The run's folder.
    evaluation: dict[str, float]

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
    """Trains `agent` on one version. docs/training.md has the options and what is written."""
    if not isinstance(agent, str) or agent.partition(":")[0] not in LEARNERS:
        raise PlayprobeError(
            f"{agent!r} is no agent that can be trained: name one first, as in `train ppo GAME`"
        )
    settings = resolve_settings(
        "train", {"agent": agent, "game": game, "at": at, **options}, config
    )
    target = required(settings.game, "GAME", "playprobe train ppo kitchen")
    version = settings.at
    if version is None and target in _core.builtin_names():
        version = latest_clean(str(target))
    check_folders(settings)
    with (
        choose_agent(replace(settings, model=settings.resume)) as choice,
        open_versions(target, [version], settings) as [subject],
        open_run(settings, subject.game, choice.name) as file,
    ):
        memory, logbook = Memory(settings, [subject]), Logbook(file.parent)
        progress, suspects = _learn(settings, subject, choice, file, logbook)
        play = _share(settings, playing=True)
        job = job_options(replace(play, renames={}))
        replace(choice, file=file).apply(job, subject.game)
        job.suspects = suspects
        result = run_job(lambda control: _core.hunt([subject], job, control))
        briefing = Briefing(notices=_notices(progress, logbook))
        memory.keep(result, briefing, choice)

    report = report_of("train", settings, {"at": subject}, result, briefing, memory.store)
    evaluation = {name: round(value, 4) for name, value in progress.result.items()}
    means = {name: evaluation[name] for name in ("mean_return", "mean_tasks") if name in evaluation}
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
    )
    conclude(training)
    return training


def _share(settings: Settings, *, playing: bool) -> Settings:
    """Seconds are split between training and playing. Steps are all for training."""
    if settings.steps:
        few = min(int(_PLAY_SHARE * settings.steps) + 1, _MAX_PLAY_STEPS)
        return replace(settings, steps=few) if playing else settings
    assert settings.budget
    seconds = min(_PLAY_SHARE * settings.budget, _MAX_PLAY_SECONDS)
    return replace(settings, budget=seconds if playing else settings.budget - seconds)


def _uses_gpu(settings: Settings, game: str, choice: AgentChoice) -> bool:
    possible = game in _core.builtin_names() and game.endswith(":keys")
    possible &= choice.settings.get("observe") != "facts"
    if not possible and settings.device == "auto":
        return False
    cuda = choose_device(settings.device) == "cuda"
    if cuda and not possible:
        raise PlayprobeError(
            "training on a GPU needs the game there too, so it is for a built-in game played by "
            "keys, seen as state or frames: give --device cpu"
        )
    if cuda and (reason := _core.why_no_cuda()):
        raise PlayprobeError(f"{reason}, or give --device cpu")
    return cuda


def _learn(
    settings: Settings, subject: Subject, choice: AgentChoice, file: Path, logbook: Logbook
) -> tuple[_core.TrainingProgress, list[_core.Suspect]]:
    job = job_options(replace(_share(settings, playing=False), renames={}))
    choice.apply(job, subject.game)
    job.setup = replace(choice, file=file).setup(subject.game)
    cuda = _uses_gpu(settings, subject.game, choice)
    log.info("Training in %s. Evaluations on unseen seeds:", file.parent)

    def report(progress: _core.TrainingProgress) -> None:
        logbook.add(progress)
        if (score := progress.metrics.get("evaluation/mean_return")) is not None:
            tasks = progress.metrics.get("evaluation/mean_tasks")
            done = "" if tasks is None else f", {tasks:.2f} tasks"
            log.info(
                f"{progress.seconds:6.0f} s {progress.steps:>14,} steps: return {score:.4g}{done}"
            )

    try:
        progress, suspects = run_job(
            lambda control: _core.train(subject, job, cuda, control, report), grace=10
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


def _notices(progress: _core.TrainingProgress, logbook: Logbook) -> list[str]:
    notices = []
    if not logbook.values("loss/policy"):
        notices.append(
            "Nothing was learned: the run ended before its first update, which takes `instances` "
            "times `rollout` steps (2,048 for most games). Train for longer, or lower those "
            "with --set."
        )
    elif not any([*logbook.values("episode/return"), progress.result["mean_return"]]):
        notices.append(
            "No episode earned anything, so only curiosity was learned from. If the game should "
            "pay, check that it shows the fact `reward`."
        )
    if progress.stalled:
        notices.append(
            "Training stopped early, because evaluations showed no more progress. To use the "
            "whole budget, add --set patience=0."
        )
    if cut := int(progress.result.get("unfinished_episodes", 0)):
        notices.append(f"Time cut {cut} of the final test's episodes short. Raise --budget.")
    return notices
