"""Installs one release of a package into the user's cache, apart from its dependencies."""

import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Collection, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

import platformdirs

from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.environment import inherited

_REQUIREMENT = re.compile(
    r"(?P<name>[a-z0-9](?:[\w.-]*[a-z0-9])?)(?:\[(?P<extras>[\w.,-]+)\])?"
    r"==(?P<version>[a-z0-9][\w.!+-]*)",
    re.ASCII | re.IGNORECASE,
)
_MAX_REQUIREMENT = 200
_TIMEOUT_SECONDS = 1800


class PipRelease(NamedTuple):
    package: Path
    dependencies: Path


def install(requirement: str, say: Callable[[str], None]) -> PipRelease:
    """Returns the cached release, installing it first if need be."""
    match = _REQUIREMENT.fullmatch(requirement.replace(" ", ""))
    if not match or len(requirement) > _MAX_REQUIREMENT:
        raise PlayprobeError(
            f"version pip:{requirement} must name one exact release, as in pip:NAME==1.2.0"
        )
    exact = f"{_normal(match['name'])}=={match['version']}"
    extras = sorted(set(map(_normal, match["extras"].split(",")))) if match["extras"] else []
    interpreter = f"{sys.implementation.cache_tag}{sys.abiflags}-{sysconfig.get_platform()}"
    cache = platformdirs.user_cache_path("playprobe").resolve() / "pip" / interpreter
    folder = cache / ",".join([exact, *extras])
    if not folder.is_dir():
        say(f"Installing {exact} (once, into {cache})")
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".installing-", dir=cache) as staging:
                _install_into(Path(staging) / "release", exact, extras)
                _publish(Path(staging) / "release", folder)
        except OSError as error:
            raise PlayprobeError(
                f"cannot install {exact}: {error}. Set XDG_CACHE_HOME to a folder you can write to"
            ) from None
    return _release(folder)


def _release(folder: Path) -> PipRelease:
    return PipRelease(folder / "package", folder / "dependencies")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _install_into(folder: Path, exact: str, extras: Collection[str]) -> None:
    release = _release(folder)
    # Old releases often cap Python at the newest of their day and run well on later ones. The cap
    # is lifted for the package alone: its dependencies are still chosen to suit this interpreter.
    _run_pip(exact, release.package, ["--no-deps", "--ignore-requires-python", "--", exact])
    release.dependencies.mkdir()
    installed = distributions(path=[str(release.package)])
    needed = [_with_extras(line, extras) for each in installed for line in each.requires or ()]
    if needed:
        _run_pip(f"the dependencies of {exact}", release.dependencies, ["--", *needed])


def _with_extras(requirement: str, extras: Collection[str]) -> str:
    """pip skips a requirement marked for an extra, so the marks of wanted extras are made true."""

    def settle(mark: re.Match[str]) -> str:
        return 'python_version >= "3"' if _normal(mark[1]) in extras else mark[0]

    return re.sub(r"""\bextra\s*==\s*["']([^"']+)["']""", settle, requirement)


def _run_pip(what: str, target: Path, arguments: Sequence[str]) -> None:
    options = ["--no-input", "--no-user", "--disable-pip-version-check", "--no-warn-conflicts"]
    command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-color", *options]
    try:
        result = subprocess.run(
            [*command, "--target", str(target), *arguments],
            env=dict(inherited(), PIP_REQUIRE_VIRTUALENV="0"),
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
            f"pip did not install {what} within {_TIMEOUT_SECONDS // 60} minutes. Install it "
            "with `pip install --target FOLDER`, and give that folder as the version"
        ) from None
    if result.returncode != 0:
        lines = [f"  {line.strip()}" for line in result.stdout.splitlines() if line.strip()]
        raise PlayprobeError("\n".join([f"pip could not install {what}:", *lines[-15:]]))


def _publish(staged: Path, folder: Path) -> None:
    """A release appears whole or not at all. If another run was faster, its copy stays."""
    try:
        staged.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise
