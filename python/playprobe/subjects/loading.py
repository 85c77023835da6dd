"""The worker's half: sets the import path that a plan asks for, then imports the game."""

import linecache
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from playprobe import _core
from playprobe.adapters import GameCode, gymnasium_maker, load_game_file, python_game
from playprobe.adapters.blame import failed_import
from playprobe.subjects.import_path import set_import_path
from playprobe.subjects.origin import check_origin
from playprobe.subjects.plan import Plan, Workspace
from playprobe.subjects.wiping import Wiper


@dataclass(frozen=True)
class Loaded:
    source: _core.GameSource
    wipe: Callable[[], None]  # Puts the private copy and home back as they were after the import.
    roots: list[str]  # The game's own files are those whose path begins with one of these.


def load(plan_file: Path) -> Loaded:
    """Call it once, in a fresh process, before NumPy, Gymnasium or the game is imported."""
    plan, workspace = Plan.read(plan_file), Workspace(plan_file.parent)
    if plan.kind == "builtin":
        return Loaded(_core.builtin_game(plan.target, plan.version), lambda: None, [])

    import_roots = set_import_path(plan, workspace.copy)
    sys.argv[:] = [plan.target]  # A game that parses its command line must not see the worker's.
    make, defined_in = _import_game(plan, workspace.copy)
    names = list(plan.packages)
    if plan.kind == "gym" and not plan.named:
        names.append(defined_in.partition(".")[0])
    packages = [path for path in _locate(names) if not path.is_relative_to(workspace.copy)]
    packages += map(Path, plan.code_files)

    def origin() -> str:
        return check_origin(plan, workspace.copy, import_roots, packages, defined_in)

    source = python_game(make, GameCode(workspace.copy, tuple(packages)), origin)
    roots = [f"{path}{os.sep * path.is_dir()}" for path in (workspace.copy, *packages)]
    return Loaded(source, Wiper(workspace, plan.pristine), roots)


def _import_game(plan: Plan, copy: Path) -> tuple[Callable[[], object], str]:
    """What makes the game, and the name of the module that defines it."""
    if plan.kind == "gym":
        environment = gymnasium_maker(plan.target)
        return environment, environment.module
    if plan.kind == "file":
        make = load_game_file(copy / plan.target)
    else:
        make = _unpickle(Path(plan.target))
    return make, getattr(make, "__module__", None) or ""


def _unpickle(path: Path) -> Callable[[], object]:
    with path.open("rb") as file:
        for name, lines in pickle.load(file).items():
            linecache.cache[name] = (0, None, lines, name)
        try:
            make: Callable[[], object] = pickle.load(file)
        except (Exception, SystemExit) as error:
            raise failed_import("the game's class", error) from error
    return make


def _locate(packages: Iterable[str]) -> list[Path]:
    """The folders or files of those packages that are installed."""
    places: list[str] = []
    for name in packages:
        try:
            spec = find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec and spec.submodule_search_locations:
            places += spec.submodule_search_locations
        elif spec and spec.has_location and spec.origin:
            places.append(spec.origin)
    return [Path(place) for place in dict.fromkeys(places) if Path(place).exists()]
