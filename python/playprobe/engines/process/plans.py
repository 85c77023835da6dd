"""Plans how each version of an `exec:` game is started."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from playprobe.engines.locating import implied
from playprobe.engines.locating.source import module_in
from playprobe.errors import PlayprobeError
from playprobe.installation import kit_files
from playprobe.versions.building.build import build
from playprobe.versions.provenance import node_packages
from playprobe.versions.resolving.version import Surroundings, Version, resolve_all
from playprobe.versions.workspace import sanitizers
from playprobe.versions.workspace.plan import Plan, value_of
from playprobe.versions.workspace.setup import Setup


def plan_command(
    command: str,
    names: Sequence[str | None],
    search: Sequence[Path],
    around: Surroundings,
    setup: Setup,
) -> tuple[str, list[Plan]]:
    """The name has each path into a version as a path within it, so that it serves for any."""
    words = _split(command)
    # Where the command was meant to be typed.
    homes = [Path.cwd(), *search]
    home = next((each for each in homes if _files_named(words, each)), homes[0])

    def unnamed() -> Version:
        if setup.build:
            return implied.copy_whole(home, around)
        return implied.copy_implied(home, _files_named(words, home), around)

    versions = resolve_all(names, None, around, unnamed)
    folders = {
        version: build(version, versions, setup, around) for version in dict.fromkeys(versions)
    }
    plans = []
    for version in versions:
        base = folders[version] / version.cwd
        own = [_place(word, home, folders, version) for word in words]
        if "/" not in words[0] and shutil.which(words[0]):
            own[0] = words[0]
        elif (base / own[0]).is_file():
            own[0] = os.path.join(".", own[0])  # noqa: PTH118  A Path would drop the dot.
        else:
            ignored = any(each.ignored for each in versions)
            raise PlayprobeError(
                f"{words[0]} is neither installed nor in version {version.name}: check the "
                "command, or say how to build it with --build"
                + ". Beside a commit, files that git ignores are left out"
                * ignored
            )
        plans.append(
            Plan(
                "exec",
                command,
                version.name,
                pristine=str(folders[version]),
                sources=str(version.files),
                cwd=str(version.cwd),
                installed=node_packages.installed(version, versions),
                command=tuple(own),
                names_version=any(_is_own(word, base, folders[version]) for word in own),
                variables=sanitizers.process_variables(),
                **version.lineage(versions),
            )
        )
    for word, *each in zip(words, *(plan.command for plan in plans), strict=True):
        if len(set(each)) == 1 and _is_own(placed := each[0], base, folders[versions[-1]]):
            command = command.replace(word, placed, 1)
    return f"exec:{command}", plans


def _split(command: str) -> list[str]:
    try:
        words = shlex.split(kit_files.expand(command))
    except ValueError as error:
        raise PlayprobeError(f"cannot read the command in exec:{command}: {error}") from None
    if not words:
        raise PlayprobeError('exec: needs a command, as in "exec:node game.js"')
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111  Keeps `~unknown`.


def _files_named(words: Sequence[str], folder: Path) -> list[Path]:
    paths = (Path(os.path.normpath(folder / word)) for word in words)
    return [path for path in paths if folder in path.parents and os.path.lexists(path)]


def _place(word: str, home: Path, folders: dict[Version, Path], version: Version) -> str:
    """A path into any of the versions means this one's copy. Any other keeps its meaning."""
    value = value_of(word)
    option = word.removesuffix(value)
    base = folders[version] / version.cwd
    path = Path(os.path.normpath(home / value))
    if not value or _is_own(value, base, folders[version]):
        return word
    holders = [each for each in folders if each.original and path.is_relative_to(each.original)]
    for holder in sorted(holders, key=lambda each: len(str(each.original)), reverse=True):
        inner = path.relative_to(str(holder.original))
        if any(map(inner.is_relative_to, holder.ignored)):  # No version is to have it.
            return option + os.path.relpath(folders[version] / inner, base)
        if not os.path.lexists(folders[holder] / inner):
            continue
        if Path(value).is_absolute() and not os.path.lexists(folders[version] / inner):
            return word  # An adapter that is newer than this version.
        return option + os.path.relpath(folders[version] / inner, base)
    if holders and path.is_file() and not any(map(_holds_tools, path.parents)):
        raise PlayprobeError(
            f"{value} lies in a folder that copies of a version leave out, so every version would "
            "play this one file: say how to build it with --build"
        )
    return option + str(path) if os.path.lexists(path) else word


def _holds_tools(folder: Path) -> bool:
    return folder.name == "node_modules" or (folder / "pyvenv.cfg").exists()


def _is_own(word: str, base: Path, folder: Path) -> bool:
    value = value_of(word)
    path = Path(os.path.normpath(base / value))
    if not value or not path.is_relative_to(folder):
        return False
    module = value.partition(".")[0]
    return os.path.lexists(path) or (module.isidentifier() and bool(module_in(base, module)))
