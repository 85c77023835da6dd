"""How a job begins: its versions are opened, and its settings become the core's options."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from playprobe import _core
from playprobe.engines.ink.plans import find_ink
from playprobe.engines.known import find_project
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.files.manifest import written_files
from playprobe.jobs.running import log
from playprobe.options.groups import FolderOptions, RunOptions, VersionOptions
from playprobe.versions.workspace.setup import Setup
from playprobe.versions.workspace.subject import Subject

Game = str | os.PathLike[str] | Callable[[], object]
Version = str | os.PathLike[str] | int
Value = TypeVar("Value")

_STORY_SECONDS = 1e6
_STEPS_PER_RESET = 6  # In time allowed. A reset may build a world.


def required(value: Value | None, name: str, example: str) -> Value:
    if value is None:
        raise PlayprobeError(
            f"{name} is missing: give it, as in `{example}`, or put it in playprobe.toml"
        )
    return value


def game_of(settings: VersionOptions, example: str, version: object = None) -> Game:
    """With no GAME, the project or ink story in the version's folder, or else the working one."""
    if settings.game is not None:
        return settings.game
    homes = [Path(str(version or settings.at or ".")).expanduser(), Path()]
    if found := find_project(".", homes):
        return f"{found[1]}/"
    return str(required(find_ink(".", homes), "GAME", example))


@contextmanager
def open_versions(
    game: Game,
    versions: Sequence[Version | None],
    settings: RunOptions,
    search: Sequence[Path] = (),
    *,
    staged: bool = False,
) -> Iterator[list[Subject]]:
    """Unless it is `staged`, a story is to be played in workers, and comes with its model."""
    folders = [*filter(None, (settings.out, settings.state, settings.model, settings.resume))]
    folders += written_files(settings.out)  # It may be a version's own folder.
    step = settings.step_timeout
    setup = Setup(
        settings.build,
        settings.trace,
        settings.engine,
        step_seconds=step,
        reset_seconds=_STEPS_PER_RESET * step,
    )
    if settings.steps:
        setup = setup._replace(free_replay_seconds=max(settings.steps / 1000, 2))
    elif settings.budget:
        setup = setup._replace(free_replay_seconds=settings.budget / 20)
    with open_subjects(
        game, versions, exclude=folders, search=search, say=log.info, setup=setup
    ) as subjects:
        if staged or not subjects[0].story:
            yield subjects
            return
        from playprobe.jobs.preparing.story_setup import (
            with_model,
        )  # Its libraries are slow to import.

        with with_model(subjects, settings) as told:
            yield told


def job_options(settings: RunOptions, *subjects: Subject) -> _core.JobOptions:
    options = _core.JobOptions()
    options.seconds = settings.budget or 0.0
    options.steps = settings.steps
    options.seed = settings.seed
    options.jobs = settings.jobs
    options.max_episode_steps = settings.max_episode_steps
    options.limits.step_seconds = settings.step_timeout
    options.limits.other_seconds = _STEPS_PER_RESET * settings.step_timeout
    options.limits.memory_mb = settings.memory_limit
    options.renames = dict(settings.renames) if len(subjects) == 2 else {}
    options.masks = list(settings.mask)
    options.shapes = len(subjects) == 2
    if subjects[0].story:
        options.live_model = True  # Each of its requests has a time limit of its own.
        options.limits.step_seconds = options.limits.other_seconds = _STORY_SECONDS
    return options


def check_folders(settings: FolderOptions) -> None:
    """Before the search, so that a minute's work is not lost at its end."""
    for option, folder in (("--out", settings.out), ("--state", settings.state)):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise PlayprobeError(
                f"{nearest} is not a folder that can be written to: give another {option}"
            )
