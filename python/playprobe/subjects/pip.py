"""Installs one release of a package into the user's cache, apart from its dependencies."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

import platformdirs

from playprobe.errors import PlayprobeError

_REQUIREMENT = re.compile(
    r"(?P<name>[a-z0-9](?:[\w.-]*[a-z0-9])?)(?P<extras>\[[\w.,-]+\])?"
    r"==(?P<version>[a-z0-9][\w.!+-]*)",
    re.ASCII | re.IGNORECASE,
)
_MAX_REQUIREMENT = 200
_TIMEOUT_SECONDS = 1800


class Release(NamedTuple):
    package: Path
    dependencies: Path


def install(requirement: str, say: Callable[[str], None]) -> Release:
    """Returns the cached release, installing it first if need be."""
    match = _REQUIREMENT.fullmatch(requirement.replace(" ", ""))
    if not match or len(requirement) > _MAX_REQUIREMENT:
        raise PlayprobeError(
            f"version pip:{requirement} must name one exact release, as in pip:NAME==1.2.0"
        )
    name = _normal(match["name"])
    exact = f"{name}{match['extras'] or ''}=={match['version']}"
    interpreter = f"{sys.implementation.cache_tag}{sys.abiflags}-{sysconfig.get_platform()}"
    cache = platformdirs.user_cache_path("playprobe").resolve() / "pip" / interpreter
    folder = cache / exact
    if not folder.is_dir():
        say(f"Installing {exact} (once, into {cache})")
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".installing-", dir=cache) as staging:
                _install_into(Path(staging) / "release", name, exact)
                _publish(Path(staging) / "release", folder)
        except OSError as error:
            raise PlayprobeError(
                f"cannot install {exact}: {error}. Set XDG_CACHE_HOME to a folder you can write to"
            ) from None
    return _release(folder)


def _release(folder: Path) -> Release:
    return Release(folder / "package", folder / "dependencies")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _install_into(folder: Path, name: str, exact: str) -> None:
    release = _release(folder)
    _run_pip(exact, release.dependencies)
    installed = distributions(path=[str(release.dependencies)])
    files = [file for each in installed if _normal(each.name) == name for file in each.files or ()]
    if not files:
        raise PlayprobeError(f"pip installed no files for {exact}: give the version as a folder")
    release.package.mkdir()
    for file in files:
        # Scripts are listed by a path that leaves the folder.
        if ".." not in file.parts and (release.dependencies / file).is_file():
            os.renames(release.dependencies / file, release.package / file)
    release.dependencies.mkdir(exist_ok=True)


def _run_pip(exact: str, target: Path) -> None:
    options = ["--no-input", "--no-user", "--disable-pip-version-check", "--no-warn-conflicts"]
    command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-color", *options]
    try:
        result = subprocess.run(
            [*command, "--target", str(target), "--", exact],
            env=dict(os.environ, PIP_REQUIRE_VIRTUALENV="0"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise PlayprobeError(
            f"pip did not install {exact} within {_TIMEOUT_SECONDS // 60} minutes. Install it "
            "with `pip install --target FOLDER`, and give that folder as the version"
        ) from None
    if result.returncode != 0:
        lines = [f"  {line.strip()}" for line in result.stdout.splitlines() if line.strip()]
        raise PlayprobeError("\n".join([f"pip could not install {exact}:", *lines[-15:]]))


def _publish(staged: Path, folder: Path) -> None:
    """A release appears whole or not at all. If another run was faster, its copy stays."""
    try:
        staged.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise
