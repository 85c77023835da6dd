"""Builds a version with the user's command, in a copy of its own."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.installation import kit_files
from playprobe.versions.building.build_watch import MARK, watching
from playprobe.versions.resolving.version import Surroundings, Version
from playprobe.versions.workspace.copying import copy_version
from playprobe.versions.workspace.environment import inherited, led_to_copy
from playprobe.versions.workspace.setup import Setup
from playprobe.versions.workspace.wiping import remove

_LINES_SHOWN = 60
_CMAKE_STATE = ("CMakeCache.txt", "CMakeFiles")  # It names the user's folder, not this copy.
_COMPILED = (b"\x7fELF", b"!<ar", b"BC\xc0\xde")
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
# An absolute path in a shell command, as {here} leaves one.
_PATH = re.compile(
    r"""(?:(?<![^\s=])|(?<=\s-[ISC]))(?:'/[^']*'|/)[^\s;&|()<>"'$*`\\]*(?![^\s;&|)])"""
)
_BY_PRODUCTS = ("CMakeFiles", "*.o", "*.a")  # Every worker would copy these.


def build(
    version: Version,
    versions: Sequence[Version],
    setup: Setup,
    around: Surroundings,
    product: str = "",
) -> Path:
    """The folder to play one of `versions` from. No old file called `product` gets into it."""
    if not setup.build:
        return version.files
    folder = around.new_folder()
    stale = {*_CMAKE_STATE, product}
    shutil.copytree(
        version.files, folder, True, lambda *_: stale, _copy_outdating, dirs_exist_ok=True
    )
    originals = [each.original for each in versions if each.original]
    command = _PATH.sub(lambda found: _own_path(found[0], folder, originals, around), setup.build)
    around.say(f"Building version `{version.name}`")
    prefixes = [str(kit_files.FOLDER), *filter(None, [os.environ.get("CMAKE_PREFIX_PATH")])]
    variables = {"CMAKE_PREFIX_PATH": os.pathsep.join(prefixes), "PWD": str(folder / version.cwd)}
    variables |= {"PLAYPROBE_TRACE": setup.trace or "exact", MARK: str(folder)}
    with watching(command, folder, versions, f"version {version.name}", around) as join:
        run = subprocess.run(
            kit_files.expand(command.replace("{game}", shlex.quote(product)), setup.trace),
            shell=True,
            cwd=folder / version.cwd,
            env=led_to_copy(inherited(), list(map(str, originals)), folder) | variables,
            preexec_fn=join,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    if run.returncode != 0:
        raise PlayprobeError(
            f"version {version.name} did not build: `{setup.build}` ended with status "
            f"{run.returncode}, in a copy of {(version.original or Path()) / version.cwd}\n"
            f"{_excerpt(run.stdout.replace(f'{folder}{os.sep}', ''))}"
        )
    for pattern in _BY_PRODUCTS:
        for path in list(folder.rglob(pattern)):
            if not os.path.lexists(version.files / path.relative_to(folder)):
                remove(path)
    return folder


def _copy_outdating(source: str, target: str) -> None:
    """What the user has compiled is made to look old, so only what has no source is kept."""
    shutil.copy2(source, target)
    if is_compiled(Path(target)):
        os.utime(target, (1, 1))


def is_compiled(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _COMPILED


def _own_path(word: str, folder: Path, originals: list[Path], around: Surroundings) -> str:
    """Keeps the build of one version away from the files of another."""
    path = Path(os.path.normpath(shlex.split(word)[0]))
    holders = [each for each in originals if path.is_relative_to(each)]
    if holders:
        own = folder / path.relative_to(max(holders, key=lambda each: len(each.parts)))
        if path.is_dir() and not own.exists():
            copy_version(path, own, str(path), exclude=around.exclude)
        if own.exists():
            return shlex.quote(str(own))
    if path.suffix not in _SOURCES or not path.is_file():
        return word
    # An outside adapter would include the headers beside it before those of the version.
    apart = around.new_folder()
    theirs = {each.name for each in folder.rglob("*") if each.suffix in _HEADERS}
    for each in path.parent.iterdir():
        if each == path or (each.suffix in _HEADERS and each.name not in theirs and each.is_file()):
            shutil.copy(each, apart)
    return shlex.quote(str(apart / path.name))


def _excerpt(output: str) -> str:
    """From just before the first error, which a parallel build may leave far from the end."""
    lines = output.splitlines()
    errors = (at for at, line in enumerate(lines) if "error:" in line.lower())
    start = max(min(next(errors, len(lines)) - 3, len(lines) - _LINES_SHOWN), 0)
    return "\n".join(line[:400] for line in lines[start : start + _LINES_SHOWN])
