"""Turns GAME and the versions to play it at into subjects."""

import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playprobe import _core
from playprobe.engines.ink.plans import find_ink, plan_ink
from playprobe.engines.known import find_project, signs
from playprobe.engines.library.plans import plan_library
from playprobe.engines.locating import game_file, implied, layout
from playprobe.engines.locating.source import module_in, outline
from playprobe.engines.process.plans import plan_command
from playprobe.engines.projects.engine import Engine, ProcessEngine
from playprobe.engines.projects.plans import adapter_of, plan_process, project_versions, reflects
from playprobe.engines.python.pickling import Pickled
from playprobe.engines.story.plans import plan_story
from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.options.game_kinds import is_ink, is_library
from playprobe.options.gym_ids import read_gym_id
from playprobe.options.story_folders import GAME_FILE, builtin_stories, find_story
from playprobe.versions.provenance.checking import check_provenance, explain_failure
from playprobe.versions.resolving.version import Surroundings, Version, resolve_all
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.setup import Setup
from playprobe.versions.workspace.subject import Subject
from playprobe.versions.workspace.wiping import remove

_Names = Sequence[str | None]
_NO_SETUP = Setup()


@contextmanager
def open_subjects(
    game: str | os.PathLike[str] | Callable[[], object],
    versions: Sequence[str | os.PathLike[str] | int | None],
    *,
    exclude: Sequence[Path] = (),
    search: Sequence[Path] = (),
    say: Callable[[str], None] = lambda message: None,
    setup: Setup = _NO_SETUP,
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
            name, plans = _plan(game, names, [Path(folder) for folder in search], around, setup)
        except OSError as error:
            raise PlayprobeError(f"cannot open the game: {error}") from None
        kept = tuple(map(str, around.exclude))
        subjects = [Subject(name, plan._replace(setup=setup, kept=kept), scratch) for plan in plans]
        if setup.trace == "sample" and not subjects[0].can_be_sampled:
            raise PlayprobeError(
                "--trace sample is for libraries and the built-in games. This game reports its "
                "calls exactly: leave the option out"
            )
        try:
            yield subjects
        except PlayprobeError as error:
            error.args = (explain_failure(str(error), subjects), *error.args[1:])
            raise
        check_provenance(subjects)
    finally:
        remove(scratch)


def _version_name(version: str | os.PathLike[str] | int | None) -> str | None:
    if version is None:
        return None
    return os.fspath(version) if isinstance(version, os.PathLike) else str(version)


def _plan(
    game: object, names: _Names, search: Sequence[Path], around: Surroundings, setup: Setup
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
    if text.startswith("exec:"):
        return plan_command(text.removeprefix("exec:"), names, search, around, setup)
    if is_library(text):
        return plan_library(Path(text).expanduser(), names, search, around, setup)
    if text.endswith(".py"):
        return _plan_file(Path(text).expanduser(), names, search, around)
    if is_ink(text):
        return plan_ink(Path(text).expanduser(), names, search, around, setup)
    builtins = _core.builtin_names()
    if text in builtins:
        return text, [_plan_builtin(text, name) for name in names]
    if story := find_story(text, search):
        return plan_story(text, story, names, around)
    if found := find_project(text, [*search, Path.cwd(), *_folders_among(names)]):
        return f"{found[1]}/", _plan_project(*found, names, around, setup)
    if ink := find_ink(text, [*search, Path.cwd(), *_folders_among(names)]):
        return plan_ink(ink, names, search, around, setup)
    if os.path.isdir(text):  # noqa: PTH112  False for a name that is too long.
        raise PlayprobeError(
            f"{text} is a folder with no {GAME_FILE} or .ink file, so it is no story, and it is no "
            f"project ({signs()}): give such a folder, or a game's file"
        )
    builtins += builtin_stories()
    of_gym = f" (did you mean gym:{text}?)" if re.search(r"-v\d+$", text) else ""
    raise PlayprobeError(
        f"{text!r} is not a game that playprobe can play"
        f"{did_you_mean(text, builtins) or of_gym}. GAME is a built-in "
        f"({', '.join(builtins)}), a .py file that defines Game, gym:ID, gym:MODULE:ID, "
        "a .so library, exec:COMMAND, a .ink file, or a project's or a story's folder"
    )


def _folders_among(names: _Names) -> list[Path]:
    return [Path(name).expanduser() for name in names[::-1] if name]


def _plan_project(
    engine: Engine, folder: Path, names: _Names, around: Surroundings, setup: Setup
) -> list[Plan]:
    versions = project_versions(engine, folder, names, around)
    if isinstance(engine, ProcessEngine):
        return plan_process(engine, folder, versions, around, setup)
    plans = []
    for version in versions:
        adapter = adapter_of(engine, version, folder, around)
        if adapter is None:
            adapter = around.new_folder() / engine.adapter
            adapter.write_text(engine.stand_in(version.files / version.cwd))
        plan = Plan("file", str(adapter), version.name, reflects=reflects(adapter, version))
        plan = plan._replace(engine=engine.name, last=(str(adapter.parent),))
        plans.append(_complete(plan, version, versions, (), version.cwd / engine.adapter))
    return plans


def _plan_builtin(game: str, name: str | None) -> Plan:
    version = _core.builtin_versions(game)[-1] if name is None else name
    _core.builtin_game(game, version)  # Refuses an unknown version before any worker starts.
    return Plan("builtin", game, version)


def _complete(
    plan: Plan,
    version: Version,
    versions: Sequence[Version],
    imports: Collection[str],
    file: Path | None = None,
) -> Plan:
    """Fills in what follows from the version. `file` is where the GAME file lies or would lie."""
    roots = layout.import_roots(version, file, imports)
    return plan._replace(
        pristine=str(version.files),
        cwd=str(version.cwd),
        first=tuple(map(str, roots)),
        dependencies=(str(version.dependencies),) if version.dependencies else (),
        packages=() if version.named else tuple(layout.missing_from(version, roots, imports)),
        **version.lineage(versions),
    )


def _plan_file(
    typed: Path, names: _Names, search: Sequence[Path], around: Surroundings
) -> tuple[str, list[Plan]]:
    found = game_file.find_named(typed, search)

    def unnamed() -> Version:
        file = found or game_file.find_in_versions(typed, [], search)
        return implied.copy_implied(implied.project_folder(file), [file], around)

    versions = resolve_all(names, found, around, unnamed)
    named = found or game_file.find_in_versions(typed, versions, search)
    if not found and named.parts[-len(typed.parts) :] != typed.parts:
        around.say(f"There is no {typed}, so it is taken to mean {named}.")
    place = game_file.place_in_versions(named, versions)
    copies = [game_file.own_copy(version, typed, named, place) for version in versions]
    plans = []
    for version, copy in zip(versions, copies, strict=True):
        if copy:
            plan = Plan("file", str(copy), version.name, last=(str(copy.parent),))
        else:
            plan = _plan_outside_adapter(version, named, place, typed)
            if any(copies):
                around.say(f"{version.name} has no {typed.name} of its own, so it uses {named}.")
        imports = outline(version.files / plan.target).top_level_imports
        plans.append(_complete(plan, version, versions, imports, copy or place))
        if not copy and place and not plan.adapter_folder:
            _refuse_newer_modules(version, plans[-1], imports)
    return str(named), plans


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


def _refuse_newer_modules(version: Version, plan: Plan, imports: Collection[str]) -> None:
    """What lies beside this adapter is another version's, which the worker will not see."""
    for name in layout.missing_from(version, list(map(Path, plan.first)), imports):
        module = module_in(Path(plan.target).parent, name)
        if module and module != Path(plan.target) and plan.named:
            raise PlayprobeError(
                f"version {version.name} would be played with the module {name} from {module}, "
                "which is not that version's. If the module only serves the adapter, add it to "
                "every version or move both to a folder of their own"
            )


def _plan_gym(
    target: str, names: _Names, search: Sequence[Path], around: Surroundings
) -> list[Plan]:
    module, environment, _ = read_gym_id(target)
    if not environment or (module and not all(map(str.isidentifier, module.split(".")))):
        raise PlayprobeError(f"gym:{target} is neither gym:ID nor gym:MODULE:ID")

    imports = [module.partition(".")[0]] if module else []

    def unnamed() -> Version:
        for folder in (*search, Path.cwd()):
            if starts := _local_modules(folder.resolve(), imports):
                return implied.copy_implied(folder.resolve(), starts, around)
        return implied.no_folder(around)

    versions = resolve_all(names, None, around, unnamed)
    return [_complete(Plan("gym", target, v.name), v, versions, imports) for v in versions]


def _local_modules(folder: Path, names: Collection[str]) -> list[Path]:
    found = (module_in(root, name) for name in names for root in (folder, folder / "src"))
    return [path for path in found if path and (path.is_file() or (path / "__init__.py").is_file())]


def _plan_class(
    game: Callable[[], object], names: _Names, around: Surroundings
) -> tuple[str, list[Plan]]:
    pickled, target = Pickled(game), around.scratch / "game.pickle"
    pickled.write(target)

    def unnamed() -> Version:
        # A notebook's files lie in its working folder.
        folder = pickled.root or Path.cwd()
        starts = [pickled.file] if pickled.file else _local_modules(folder, pickled.imports)
        if starts or pickled.code_files:
            return implied.copy_implied(folder, starts, around)
        return implied.no_folder(around)

    versions = resolve_all(names, pickled.file, around, unnamed)
    last = pickled.import_path
    plans = []
    for version in versions:
        code_files = () if version.named else tuple(pickled.code_files)
        plan = Plan("pickle", str(target), version.name, last=last, code_files=code_files)
        plans.append(_complete(plan, version, versions, pickled.imports))
    return pickled.name, plans
