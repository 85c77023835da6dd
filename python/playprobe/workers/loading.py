"""The worker's half: loads the game that a plan describes."""

import faulthandler
import io
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from playprobe import _core
from playprobe.versions.workspace.plan import Plan, Workspace
from playprobe.versions.workspace.watched import join_watch, unwatched


class Loaded(NamedTuple):
    source: _core.GameSource
    wipe: Callable[[], None]  # Puts the private copy and home back as they were after the import.
    roots: list[str]  # The game's own files are those whose path begins with one of these.
    built_in: bool = False
    workspace: Workspace | None = None  # If it is watched.

    def load_agent(self, name: str, file: str) -> None:
        if name not in _core.agent_names():
            from playprobe.agents.loading import load_agent

            # A policy is the user's latest, whatever the version.
            with unwatched(self.workspace) if self.workspace else nullcontext():
                load_agent(name, file, built_in=self.built_in)


def load(plan_file: Path, *, free_text: bool = False, prints: bool = False) -> Loaded:
    """Call it once, in a fresh process, before NumPy, Gymnasium or the game is imported.

    With `prints`, the process gives up its standard output to the game.
    """
    plan, workspace = Plan.read(plan_file), Workspace(plan_file.parent)
    if plan.tally:
        from playprobe.workers.refereeing import refereed

        source = refereed(plan.target, plan.version, plan.tally, plan.swaps)
        return Loaded(source, lambda: None, [], True)
    if plan.kind == "builtin":
        source = _core.builtin_game(plan.target, plan.version)
        if plan.setup.trace == "sample":
            source = _core.sampled_builtin(source, _sampling(plan))
        return Loaded(source, lambda: None, [], True)

    if plan.kind == "story":
        from playprobe.stories.game import story_source

        return Loaded(story_source(plan, workspace), lambda: None, [])

    # Importing these takes longer than all the rest of a built-in game's start.
    from playprobe.versions.workspace.wiping import Wiper

    if prints and plan.setup.prints:
        _core.allow_capture_of_output()
        unbuffered = io.FileIO(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = sys.__stdout__ = io.TextIOWrapper(  # type: ignore[misc]
            unbuffered, "utf-8", "backslashreplace", write_through=True
        )
    join_watch(workspace)
    if plan.kind == "exec" and plan.engine:
        plan = _readied(plan, workspace)
    if plan.kind in ("library", "exec"):
        source = _compiled(plan, workspace.copy)
        return Loaded(source, Wiper(workspace, plan.pristine), [], workspace=workspace)

    from playprobe.engines.python.importing import import_game

    source, roots = import_game(plan, workspace.copy, free_text=free_text)
    return Loaded(source, Wiper(workspace, plan.pristine), roots, workspace=workspace)


def _readied(plan: Plan, workspace: Workspace) -> Plan:
    """With the command that plays the worker's copy of a project."""
    from playprobe.engines.known import engine_named
    from playprobe.engines.projects.engine import ProcessEngine
    from playprobe.engines.projects.plans import start_of

    engine = engine_named(plan.engine)
    assert isinstance(engine, ProcessEngine)
    with unwatched(workspace):
        command = engine.command(start_of(engine, plan, workspace.copy, workspace.root.parent))
    return plan._replace(command=tuple(command))


def _sampling(plan: Plan) -> _core.Sampling:
    sampling = _core.Sampling()
    sampling.per_second = plan.setup.samples_per_second
    sampling.replay = plan.setup.replay_samples
    sampling.most_seconds = plan.setup.step_seconds / 2
    sampling.free_seconds = plan.setup.free_replay_seconds
    return sampling


def _compiled(plan: Plan, copy: Path) -> _core.GameSource:
    faulthandler.disable()  # Python's stack says nothing of such a game.
    # A build may have written its own folder into what it made.
    folders = [copy, Path(plan.built_in or plan.pristine)]
    if plan.kind == "exec":
        seconds = plan.setup.reset_seconds
        return _core.process_game(plan.command, folders * plan.named, plan.names_version, seconds)
    foreign = [Path(folder) for folder in plan.originals if not copy.is_relative_to(folder)]
    library = copy / plan.target
    return _core.library_game(library, folders, foreign, plan.setup.trace, _sampling(plan))
