"""Runs a C++ job beside a progress bar, and winds it down on Ctrl-C."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.settings import Settings
from playprobe.stories.finding import find_story
from playprobe.subjects import Subject, open_subjects
from playprobe.subjects.setup import Setup

Game = str | os.PathLike[str] | Callable[[], object]
Version = str | os.PathLike[str] | int
Result = TypeVar("Result")

log = logging.getLogger("playprobe")

# How long a job may go on confirming its suspects after Ctrl-C.
_GRACE_SECONDS = 4.0
_STORY_SECONDS = 1e6
_STEPS_PER_RESET = 6  # In time allowed. A reset may build a world.


@contextmanager
def open_versions(
    game: Game,
    versions: Sequence[Version | None],
    settings: Settings,
    search: Sequence[Path] = (),
    *,
    staged: bool = False,
) -> Iterator[list[Subject]]:
    """Unless it is `staged`, a story is to be played in workers, and comes with its model."""
    folders = [*filter(None, (settings.out, settings.state, settings.model, settings.resume))]
    step = settings.step_timeout
    setup = Setup(
        settings.build, settings.trace, step_seconds=step, reset_seconds=_STEPS_PER_RESET * step
    )
    if settings.budget:
        setup = setup._replace(free_replay_seconds=settings.budget / 20)
    with open_subjects(
        game, versions, exclude=folders, search=search, say=log.info, setup=setup
    ) as subjects:
        if staged or not subjects[0].story:
            yield subjects
            return
        from playprobe.jobs.telling import with_model  # Its libraries are slow to import.

        with with_model(subjects, settings) as told:
            yield told


def job_options(settings: Settings) -> _core.JobOptions:
    options = _core.JobOptions()
    options.seconds = settings.budget or 0.0
    options.steps = settings.steps
    options.seed = settings.seed
    options.jobs = settings.jobs
    options.max_episode_steps = settings.max_episode_steps
    options.limits.step_seconds = settings.step_timeout
    options.limits.other_seconds = _STEPS_PER_RESET * settings.step_timeout
    options.limits.memory_mb = settings.memory_limit
    options.renames = dict(settings.renames)
    options.masks = list(settings.mask)
    if settings.game not in _core.builtin_names() and find_story(settings.game):
        options.live_model = True  # Each of its requests has a time limit of its own.
        options.limits.step_seconds = options.limits.other_seconds = _STORY_SECONDS
    return options


def required(value: Result | None, name: str, example: str) -> Result:
    if value is None:
        raise PlayprobeError(
            f"{name} is missing: give it, as in `{example}`, or put it in playprobe.toml"
        )
    return value


def run_job(job: Callable[[_core.Control], Result], *, grace: float = _GRACE_SECONDS) -> Result:
    """The first Ctrl-C asks the job to finish early. A second, or `grace` seconds, aborts it."""
    control = _core.Control()
    with ThreadPoolExecutor(1) as thread, _progress(control) as refresh:
        running = thread.submit(job, control)
        try:
            try:
                _watch(running, refresh)
            except KeyboardInterrupt:
                control.stop()
                _watch(running, refresh, grace if control.steps else 0)
        except KeyboardInterrupt:
            pass
        finally:
            control.abort()
    try:
        return running.result()
    except _core.Aborted:
        raise KeyboardInterrupt from None


def _watch(
    running: Future[Result], refresh: Callable[[], None], seconds: float = float("inf")
) -> None:
    end = time.monotonic() + seconds
    while not running.done() and time.monotonic() < end:
        wait([running], timeout=0.1)
        refresh()


@contextmanager
def _progress(control: _core.Control) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(20), TimeElapsedColumn(), "{task.fields[counts]}")
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=1.001, counts="")

        def refresh() -> None:
            amounts = {"steps": control.steps, "functions": control.functions}
            counts = ", ".join(f"{amount:,} {noun}" for noun, amount in amounts.items() if amount)
            spent = min(control.spent, 1)
            bar.update(
                task, description=control.phase, completed=spent, counts=counts, refresh=True
            )

        yield refresh
