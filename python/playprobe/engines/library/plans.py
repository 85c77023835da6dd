"""Plans how each version of a C or C++ game is played."""

import filecmp
import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from playprobe import _core
from playprobe.edits.plain_diff.script_lines import code_by_line
from playprobe.engines.locating import game_file, implied
from playprobe.errors import PlayprobeError
from playprobe.options.game_kinds import is_library
from playprobe.versions.building.build import build
from playprobe.versions.resolving.version import Surroundings, Version, resolve_all
from playprobe.versions.workspace import sanitizers
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.setup import Setup

_SOURCES = ("*.c", "*.cc", "*.cpp", "CMakeLists.txt", "playprobe.toml")
_MAX_LEVELS_UP = 3
# In C++, a member with other parameters is just another function.
_MANGLED_MEMBER = re.compile(
    rb"\0_Z\d+(playprobe_(?:actions|reset|step|facts|legal_actions|invariants|tasks|snapshot"
    rb"|restore|observation|frame|free_text))"
)


def plan_library(
    typed: Path,
    names: Sequence[str | None],
    search: Sequence[Path],
    around: Surroundings,
    setup: Setup,
) -> tuple[str, list[Plan]]:
    found = game_file.find_named(typed, search)

    def unnamed() -> Version:
        if setup.build:
            places = (*typed.parents[:-1], *search)
            homes = (each for each in places if (each / "playprobe.toml").is_file())
            return implied.copy_whole(next(homes, Path()).resolve(), around)
        if not found:
            raise PlayprobeError(f"there is no {typed}: check the path, or give --build")
        return implied.copy_implied(_project_of(found), [found], around)

    versions = resolve_all(names, found, around, unnamed)
    plans = {}
    for version in dict.fromkeys(versions):
        folder = build(version, versions, setup, around, typed.name)
        library = _find(typed, version, folder, built=bool(setup.build))
        if mangled := _MANGLED_MEMBER.search(library.read_bytes()):
            raise PlayprobeError(
                f"{mangled[1].decode()} in {typed.name} is not as playprobe.h declares it, or "
                "comes before that is included: give it exactly the header's parameters"
            )
        libraries = [path.relative_to(folder) for path in _with_linked(library, folder)]
        plans[version] = Plan(
            "library",
            str(libraries[0]),
            version.name,
            pristine=str(folder),
            sources=str(version.files),
            cwd=str(version.cwd),
            first=tuple({str(path.parent): None for path in libraries}),
            linked=tuple(map(str, libraries[1:])),
            reads_clock=any(b"\0time\0" in (folder / path).read_bytes() for path in libraries),
            variables=sanitizers.variables(library),
            **version.lineage(versions),
        )
    if len(plans) == 2 and not setup.build:
        _refuse_if_not_rebuilt(*plans.values())
    return str(found or game_file.absolute(typed)), [plans[version] for version in versions]


def _refuse_if_not_rebuilt(old: Plan, new: Plan) -> None:
    """A library that is the same in both would be compared with itself."""
    before, after = Path(old.pristine), Path(new.pristine)
    for theirs, ours in zip((old.target, *old.linked), (new.target, *new.linked), strict=False):
        if not filecmp.cmp(before / theirs, after / ours, shallow=False):
            continue
        for file in _core.library_lines(after / ours, after):
            if (
                (before / file).is_file()
                and (after / file).is_file()
                and _code(before / file) != _code(after / file)
            ):
                raise PlayprobeError(
                    f"{file} differs between {old.version} and {new.version}, but their "
                    f"{Path(ours).name} is the same: build each again, or give --build"
                )


def _code(file: Path) -> list[str]:
    return list(code_by_line(".c", file.read_text("latin-1")).values())


def _with_linked(library: Path, folder: Path) -> list[Path]:
    """It, and the version's libraries that those name. Of two with one name, the nearer counts."""
    others = [path for path in folder.rglob("*.so*") if is_library(path.name) and path.is_file()]
    others.sort(key=lambda path: (-len(os.path.commonpath([path, library])), path))
    found = {library.name: library}
    for each in (waiting := [library]):
        content = each.read_bytes()
        for other in others:
            if other.name not in found and os.fsencode(f"{other.name}\0") in content:
                waiting.append(found.setdefault(other.name, other))
    return list(found.values())


def _project_of(library: Path) -> Path:
    """The nearest folder at or above it that holds sources."""
    for folder in library.parents[: _MAX_LEVELS_UP + 1]:
        is_build = (folder / "CMakeCache.txt").exists() and not (folder / "CMakeLists.txt").exists()
        if not is_build and any(next(folder.glob(pattern), None) for pattern in _SOURCES):
            return folder
    return library.parent


def _find(typed: Path, version: Version, folder: Path, *, built: bool) -> Path:
    """Each version needs a library of its own."""
    places = game_file.suffixes_in(folder, version.cwd, typed)[:1]
    candidates = [folder / each for each in places] or sorted(folder.rglob(glob.escape(typed.name)))
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        listed = ", ".join(str(each.relative_to(folder)) for each in candidates[:5])
        raise PlayprobeError(f"version {version.name} has {listed}: give one of them as GAME")
    fix = (
        " after its build: check GAME and the build command"
        if built
        else ": build it there, or say how with --build or `build` in playprobe.toml"
    )
    if not built and version.ignored:
        fix += ". Beside a commit, files that git ignores are left out"
    raise PlayprobeError(f"version {version.name} has no {typed.name}{fix}")
