"""Turns each V that the user typed into a folder of files that stays fixed for the run."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.versions.resolving import git, pip
from playprobe.versions.workspace.copying import copy_version, holds_tools
from playprobe.versions.workspace.wiping import remove


@dataclass(frozen=True)
class Version:
    name: str
    files: Path
    original: Path | None = None  # The user's folder that it is a copy or an earlier state of.
    dependencies: Path | None = None
    cwd: Path = Path()  # Relative to `files`.
    named: bool = True
    partial: bool = False  # It has only some entries of `original`.
    ignored: tuple[str, ...] = ()  # The entries that it lacks because git ignores them.
    repository: Path | None = None
    commit: str = ""

    def lineage(self, versions: Sequence["Version"]) -> dict[str, Any]:
        """The fields of a plan that tie it to the user's folders."""
        return {
            "named": self.named,
            "originals": tuple({str(each.original): None for each in versions if each.original}),
            "original": str(self.original or ""),
            "repository": str(self.repository or ""),
            "commit": self.commit,
            "partial": self.partial,
            "ignored": self.ignored,
        }


@dataclass(frozen=True)
class Surroundings:
    """What every version of one run is resolved in."""

    scratch: Path
    exclude: tuple[Path, ...]
    say: Callable[[str], None]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="version-", dir=self.scratch))


def folder_of(version: str) -> Path | None:
    """The folder that a version names, or None for `git:` and `pip:`."""
    if version.startswith(("git:", "pip:")):
        return None
    folder = Path(version).expanduser()
    if version and folder.is_dir():
        return folder.resolve()
    problem = "is a file" if folder.is_file() else "is not a folder"
    if re.fullmatch(r"v?\d[\w.-]*|HEAD.*|main|master", version):
        problem += f" (did you mean git:{version}?)"
    raise PlayprobeError(
        f"version {version!r} {problem}. A version of your own game is a folder, git:REF or "
        "pip:NAME==VERSION"
    )


def resolve_versions(
    names: Sequence[str], game_file: Path | None, around: Surroundings
) -> dict[str, Version]:
    folders = {name: folder for name in names if (folder := folder_of(name))}
    versions = {
        name: _from_git(name, game_file, list(folders.values()), around)
        for name in dict.fromkeys(names)
        if name.startswith("git:")
    }
    commits = list(versions.values())
    for name in dict.fromkeys(names):
        if name in folders:
            # A version kept inside another (`--old backup --new .`) is no part of that other.
            exclude = (*around.exclude, *folders.values())
            versions[name] = _from_folder(name, folders[name], commits, exclude, around)
        elif name.startswith("pip:"):
            release = pip.install(name.removeprefix("pip:"), around.say)
            versions[name] = Version(name, release.package, dependencies=release.dependencies)
    return versions


def resolve_all(
    names: Sequence[str | None],
    game_file: Path | None,
    around: Surroundings,
    unnamed: Callable[[], Version],
) -> list[Version]:
    named = resolve_versions([name for name in names if name is not None], game_file, around)
    return [unnamed() if name is None else named[name] for name in names]


def _from_folder(
    name: str,
    folder: Path,
    commits: Sequence[Version],
    exclude: Sequence[Path],
    around: Surroundings,
) -> Version:
    """Beside a commit it is what would be committed, or each ignored file would be an edit."""
    ignored = [
        entry
        for entry in (git.ignored(folder) if commits else ())
        if not any((commit.files / entry).exists() for commit in commits)
        and not holds_tools(folder / entry)
        and folder / entry not in exclude
    ]
    files = around.new_folder()
    copy_version(folder, files, name, exclude=[*exclude, *(folder / each for each in ignored)])
    return Version(name, files, folder, ignored=tuple(ignored))


def _from_git(
    name: str, game_file: Path | None, other_folders: Sequence[Path], around: Surroundings
) -> Version:
    here = Path.cwd()
    repositories = git.find_repositories(*([game_file.parent] if game_file else []), here)
    # An adapter may live in one repository and the game, compared with its past, in another.
    holding = [r for r in repositories if any(f.is_relative_to(r) for f in other_folders)]
    repository, commit = git.find_commit(holding or repositories, name.removeprefix("git:"))

    # Like is compared with like: beside a folder of the repository, a commit means that folder.
    parts = [f.relative_to(repository) for f in other_folders if f.is_relative_to(repository)]
    part = next((part for part in parts if git.has_folder(repository, commit, part)), Path())

    exported, files = around.new_folder(), around.new_folder()
    git.export(repository, commit, part, exported, name, around.say)
    inside = [path for path in around.exclude if path.is_relative_to(repository)]
    exclude = [exported / path.relative_to(repository) for path in inside]
    copy_version((exported / part).resolve(), files, name, exclude=exclude)
    remove(exported)

    cwd = Path()
    if not parts and here.is_relative_to(repository) and (game_file or here).is_relative_to(here):
        cwd = here.relative_to(repository)
    cwd = cwd if (files / cwd).is_dir() else Path()
    return Version(name, files, repository / part, cwd=cwd, repository=repository, commit=commit)
