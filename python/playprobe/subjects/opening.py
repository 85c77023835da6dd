"""Turns GAME and the versions to play it at into subjects."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.subjects import game_file, implied
from playprobe.subjects.import_path import is_library
from playprobe.subjects.pickling import module_file, pickle_game
from playprobe.subjects.plan import Plan
from playprobe.subjects.source import module_in, outline
from playprobe.subjects.subject import Subject
from playprobe.subjects.versions import Surroundings, Version, resolve_versions
from playprobe.subjects.wiping import remove

_Names = Sequence[str | None]


@contextmanager
def open_subjects(
    game: str | os.PathLike[str] | Callable[[], object],
    versions: Sequence[str | os.PathLike[str] | int | None],
    *,
    exclude: Sequence[Path] = (),
    search: Sequence[Path] = (),
    say: Callable[[str], None] = lambda message: None,
) -> Iterator[list[Subject]]:
    """Yields one subject per version. Leaving the context deletes all their workspaces.

    Copies leave out the folders in `exclude`. A relative GAME path is looked for in each version,
    then in `search`, then in the working folder. `say` gets notices for the user.
    """
    names = [_version_name(version) for version in versions]
    scratch = Path(tempfile.mkdtemp(prefix="playprobe-")).resolve()
    try:
        around = Surroundings(scratch, (scratch, *(Path(p).resolve() for p in exclude)), say)
        try:
            name, plans = _plan(game, names, [Path(folder) for folder in search], around)
        except OSError as error:
            raise PlayprobeError(f"cannot open the game: {error}") from None
        yield [Subject(name, plan, scratch) for plan in plans]
    finally:
        remove(scratch)


def _version_name(version: str | os.PathLike[str] | int | None) -> str | None:
    if version is None:
        return None
    return os.fspath(version) if isinstance(version, os.PathLike) else str(version)


def _plan(
    game: object, names: _Names, search: Sequence[Path], around: Surroundings
) -> tuple[str, list[Plan]]:
    if callable(game):
        return _plan_class(game, names, around)
    if not isinstance(game, str | os.PathLike):
        raise PlayprobeError(
            f"the game is an instance of {type(game).__name__}: pass its class, or a function "
            "that makes one"
        )
    text = os.fspath(game)
    if text.startswith("gym:"):
        return text, _plan_gym(text.removeprefix("gym:"), names, search, around)
    if text.endswith(".py") and not text.startswith("exec:"):
        return _plan_file(Path(text).expanduser(), names, search, around)
    builtins = _core.builtin_names()
    if text in builtins:
        return text, [_plan_builtin(text, name) for name in names]
    near = get_close_matches(text, builtins, n=1)
    raise PlayprobeError(
        f"{text!r} is not a game that playprobe can play"
        f"{f' (did you mean {near[0]}?)' if near else ''}. GAME is a built-in "
        f"({', '.join(builtins)}), a .py file that defines Game, gym:ID or gym:MODULE:ID"
    )


def _plan_builtin(game: str, name: str | None) -> Plan:
    version = _core.builtin_versions(game)[-1] if name is None else name
    _core.builtin_game(game, version)  # Refuses an unknown version before any worker starts.
    return Plan("builtin", game, version)


def _resolve(
    names: _Names, file: Path | None, around: Surroundings, unnamed: Callable[[], Version]
) -> list[Version]:
    named = resolve_versions([name for name in names if name is not None], file, around)
    return [unnamed() if name is None else named[name] for name in names]


def _base_plan(
    plan: Plan, version: Version, versions: Sequence[Version], file: Path | None = None
) -> Plan:
    """Fills in what follows from the version. `file` is where the GAME file lies or would lie."""
    folders = (Path(), version.cwd, *(file.parents if file else ()))
    roots = [root for folder in folders for root in (folder, folder / "src")]
    if file and _hides_a_package(version.files / file):
        roots = [root for root in roots if root != file.parent]
    originals = [str(each.original) for each in (version, *versions) if each.original]
    return plan._replace(
        pristine=str(version.files),
        cwd=str(version.cwd),
        first=tuple(dict.fromkeys(str(r) for r in roots if _is_import_root(version.files, r))),
        dependencies=(str(version.dependencies),) if version.dependencies else (),
        named=version.named,
        originals=tuple(dict.fromkeys(originals)),
    )


def _hides_a_package(file: Path) -> bool:
    """An adapter is often named after the package that it drives, and would import itself."""
    imports_its_name = file.stem in outline(file).top_level_imports
    return imports_its_name and module_in(file.parent, file.stem) == file


def _is_import_root(files: Path, folder: Path) -> bool:
    # A package's modules may be named like standard ones, so its folder must not come first.
    is_package = folder != Path() and (files / folder / "__init__.py").is_file()
    return (files / folder).is_dir() and not is_package


def _plan_file(
    typed: Path, names: _Names, search: Sequence[Path], around: Surroundings
) -> tuple[str, list[Plan]]:
    found = game_file.find_named(typed, search)

    def unnamed() -> Version:
        file = found or game_file.find_in_versions(typed, [], search)
        return implied.copy_implied(implied.project_folder(file), file, around)

    versions = _resolve(names, found, around, unnamed)
    named = found or game_file.find_in_versions(typed, versions, search)
    place = game_file.place_in_versions(named, versions)
    copies = [game_file.own_copy(version, typed, named, place) for version in versions]
    plans = []
    for version, copy in zip(versions, copies, strict=True):
        if copy:
            plan = _plan_own_copy(version, copy)
        else:
            plan = _plan_outside_adapter(version, named, place, typed)
            if any(copies):
                around.say(f"{version.name} has no {typed.name} of its own, so it uses {named}.")
        plans.append(_base_plan(plan, version, versions, copy or place))
    return str(named), plans


def _plan_own_copy(version: Version, copy: Path) -> Plan:
    imports = outline(version.files / copy).top_level_imports
    packages: tuple[str, ...] = ()
    if not version.named:
        folders = [version.files / folder for folder in copy.parents]
        packages = implied.game_packages(imports, folders, version.files / copy)
    return Plan("file", str(copy), version.name, last=(str(copy.parent),), packages=packages)


def _plan_outside_adapter(version: Version, named: Path, place: Path | None, typed: Path) -> Plan:
    if not named.is_file():
        raise PlayprobeError(
            f"version {version.name} has no {typed}. Add it there, or give the path of an "
            "adapter that can play every version"
        )
    # Where the version has the adapter's folder, what lies in that folder is part of the game.
    shared = place is not None and (version.files / place.parent).is_dir()
    return Plan(
        "file",
        str(named),
        version.name,
        last=(str(named.parent),),
        adapter_folder="" if shared else str(named.parent),
    )


def _plan_gym(
    target: str, names: _Names, search: Sequence[Path], around: Surroundings
) -> list[Plan]:
    module, _, environment = target.rpartition(":")
    if not environment or (module and not all(map(str.isidentifier, module.split(".")))):
        raise PlayprobeError(f"gym:{target} is neither gym:ID nor gym:MODULE:ID")

    def unnamed() -> Version:
        for folder in (*search, Path.cwd()) if module else ():
            start = module_in(folder.resolve(), module.partition(".")[0])
            if start and (start.is_file() or (start / "__init__.py").is_file()):
                return implied.copy_implied(start.parent, start, around)
        return implied.no_folder(around)

    versions = _resolve(names, None, around, unnamed)
    return [_base_plan(Plan("gym", target, v.name), v, versions) for v in versions]


def _plan_class(
    game: Callable[[], object], names: _Names, around: Surroundings
) -> tuple[str, list[Plan]]:
    maker = game.func if isinstance(game, partial) else game
    name = getattr(maker, "__name__", type(maker).__name__)
    pickled = around.scratch / "game.pickle"
    content, code_files = pickle_game(game, maker, name)
    pickled.write_bytes(content)
    own_files = tuple(sorted(file for file in code_files if not is_library(file)))
    file, root = module_file(maker)
    installed = file is not None and is_library(str(file))

    def unnamed() -> Version:
        if file and root and not installed:
            return implied.copy_implied(root, file, around)
        return implied.no_folder(around)

    versions = _resolve(names, None if installed else file, around, unnamed)
    # The class may refer to anything that its process could import.
    reach = [Path(entry).resolve() for entry in sys.path]
    last = tuple(str(folder) for folder in (*([root] if root else []), *reach))
    plans = []
    for version in versions:
        plan = Plan("pickle", str(pickled), version.name, last=last)
        if not version.named:
            packages = (maker.__module__.partition(".")[0],) if installed else ()
            plan = plan._replace(packages=packages, code_files=own_files)
        plans.append(_base_plan(plan, version, versions))
    return name, plans
