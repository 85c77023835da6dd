"""Imports a Python game in a worker, from the worker's private copy of the version."""

import linecache
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from playprobe import _core
from playprobe.engines.python import GameCode, gymnasium_maker, load_game_file, python_game
from playprobe.engines.python.blame import failed_import
from playprobe.engines.python.origin import check_origin
from playprobe.engines.python.threads import watch_threads
from playprobe.versions.workspace.import_path import set_import_path
from playprobe.versions.workspace.plan import Plan


def import_game(plan: Plan, copy: Path, *, free_text: bool) -> tuple[_core.GameSource, list[str]]:
    """The game, and the prefixes of its own files."""
    import_roots = set_import_path(plan, copy)
    sys.argv[:] = [plan.target]  # A game that parses its command line must not see the worker's.
    watch_threads()
    make, defined_in = _find_maker(plan, copy)
    names = list(plan.packages)
    if plan.kind == "gym" and not plan.named:
        names.append(defined_in.partition(".")[0])
    packages = [path for path in _locate(names) if not path.is_relative_to(copy)]
    packages += map(Path, plan.code_files)

    def origin() -> str:
        return check_origin(plan, copy, import_roots, packages, defined_in)

    source = python_game(make, GameCode(copy, tuple(packages)), origin, free_text=free_text)
    roots = [f"{path}{os.sep * path.is_dir()}" for path in (copy, *packages)]
    return source, roots


def _find_maker(plan: Plan, copy: Path) -> tuple[Callable[[], object], str]:
    """What makes the game, and the name of the module that defines it."""
    if plan.kind == "gym":
        environment = gymnasium_maker(plan.target)
        return environment, environment.module
    if plan.kind == "file":
        make = load_game_file(copy / plan.target, of_version=not Path(plan.target).is_absolute())
    else:
        make = unpickle(Path(plan.target), "the game's class")
    return make, getattr(make, "__module__", None) or ""


def unpickle(path: Path, what: str) -> Callable[..., object]:
    """Reads what `Pickled` wrote."""
    with path.open("rb") as file:
        for name, lines in pickle.load(file).items():
            linecache.cache[name] = (0, None, lines, name)
        try:
            unpickler = pickle.Unpickler(file)
            make: Callable[..., object] = unpickler.load()
            # Snapshots can then refer to a notebook's classes by name, instead of holding them.
            for sent in unpickler.load():
                vars(sys.modules["__main__"]).setdefault(sent.__qualname__, sent)
        except (Exception, SystemExit) as error:
            raise failed_import(what, error) from error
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
