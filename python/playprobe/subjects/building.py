"""Builds a version with the user's command, in a copy of its own."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from playprobe import kit_files
from playprobe.errors import PlayprobeError
from playprobe.subjects.setup import Setup
from playprobe.subjects.versions import Surroundings, Version
from playprobe.subjects.wiping import remove

_LINES_SHOWN = 60
_CMAKE_STATE = ("CMakeCache.txt", "CMakeFiles")  # It names the user's folder, not this copy.
_BY_PRODUCTS = ("CMakeFiles", "*.o", "*.a")  # Every worker would copy these.


def build(version: Version, setup: Setup, around: Surroundings, product: str = "") -> Path:
    """The folder to play from. Files called `product` are left out, so none can be stale."""
    if not setup.build:
        return version.files
    folder = around.new_folder()
    stale = {*_CMAKE_STATE, product}
    shutil.copytree(
        version.files, folder, symlinks=True, ignore=lambda *_: stale, dirs_exist_ok=True
    )
    around.say(f"Building {version.name}.")
    prefixes = [str(kit_files.FOLDER), *filter(None, [os.environ.get("CMAKE_PREFIX_PATH")])]
    variables = {"CMAKE_PREFIX_PATH": os.pathsep.join(prefixes), "PWD": str(folder / version.cwd)}
    run = subprocess.run(
        kit_files.expand(setup.build.replace("{game}", shlex.quote(product)), setup.trace),
        shell=True,
        cwd=folder / version.cwd,
        env=os.environ | variables | {"PLAYPROBE_TRACE": setup.trace or "exact"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if run.returncode != 0:
        raise PlayprobeError(
            f"version {version.name} did not build: `{setup.build}` ended with status "
            f"{run.returncode}\n{_excerpt(run.stdout.replace(f'{folder}{os.sep}', ''))}"
        )
    for pattern in _BY_PRODUCTS:
        for path in list(folder.rglob(pattern)):
            if not os.path.lexists(version.files / path.relative_to(folder)):
                remove(path)
    return folder


def _excerpt(output: str) -> str:
    """From just before the first error, which a parallel build may leave far from the end."""
    lines = output.splitlines()
    errors = (at for at, line in enumerate(lines) if "error:" in line.lower())
    start = max(min(next(errors, len(lines)) - 3, len(lines) - _LINES_SHOWN), 0)
    return "\n".join(line[:400] for line in lines[start : start + _LINES_SHOWN])
