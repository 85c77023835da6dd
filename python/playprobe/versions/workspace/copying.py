"""Copies a user's folder once per run, leaving out what is no part of a game."""

import os
import shutil
import stat
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from playprobe.errors import PlayprobeError

SKIPPED_NAMES = frozenset(
    {".git", ".hg", ".svn", ".bzr", ".jj"}
    | {".tox", ".nox", ".pixi", ".direnv", "node_modules"}
    | {"__pycache__", ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
    | {".ipynb_checkpoints", ".playprobe", "playprobe-out"}
)
# A folder that holds one of these is a virtual environment or a cache, whatever its name.
CACHE_MARK = "CACHEDIR.TAG"
SKIPPED_MARKS = frozenset({"pyvenv.cfg", "conda-meta", CACHE_MARK})


@dataclass(frozen=True)
class Limit:
    files: int = 50_000
    megabytes: int = 1024

    def exceeded_by(self, files: int, size: int) -> bool:
        return files > self.files or size > self.megabytes << 20

    def __str__(self) -> str:
        return f"{self.files:,} files or {self.megabytes:,} MB"


VERSION_LIMIT = Limit()


class TooLarge(PlayprobeError):
    def __init__(self, version: str, limit: Limit) -> None:
        super().__init__(
            f"version {version} holds more than {limit}, and every worker needs a copy of it. "
            "Name a folder that holds only the game, or put a file CACHEDIR.TAG in folders that "
            "the game does not need"
        )


def holds_tools(folder: Path) -> bool:
    """Whether it is left out as no part of the game, and not just for a CACHEDIR.TAG."""
    marks = SKIPPED_MARKS - {CACHE_MARK}
    return folder.name in SKIPPED_NAMES or any((folder / mark).exists() for mark in marks)


def copy_version(
    source: Path,
    target: Path,
    name: str,
    *,
    exclude: Collection[Path] = (),
    only: Collection[str] | None = None,
    limit: Limit = VERSION_LIMIT,
) -> None:
    """Copies `source`, or the entries of it named in `only`, having first checked the size.

    No link in the copy leads out of it: a link to something outside becomes a copy of that.
    `source` and `exclude` are resolved paths.
    """
    listing = _Listing(source, name, frozenset(exclude), limit)
    try:
        listing.add_folder(source, Path(), (source,), only)
        for folder in listing.folders:
            (target / folder).mkdir(parents=True, exist_ok=True)
        for relative, destination in listing.links:
            link = target / relative
            link.symlink_to(os.path.relpath(target / destination, link.parent))
        for relative, file in listing.files:
            _copy_file(file, target / relative)
    except OSError as error:
        raise PlayprobeError(f"cannot copy version {name}: {error}") from None


@dataclass
class _Listing:
    root: Path
    name: str
    exclude: frozenset[Path]
    limit: Limit
    folders: list[Path] = field(default_factory=list)
    files: list[tuple[Path, Path]] = field(default_factory=list)
    links: list[tuple[Path, Path]] = field(default_factory=list)
    size: int = 0
    whole: bool = True

    def add_folder(
        self,
        folder: Path,
        relative: Path,
        above: tuple[Path, ...],
        only: Collection[str] | None = None,
    ) -> None:
        names = sorted(entry.name for entry in folder.iterdir()) if only is None else sorted(only)
        self.whole &= only is None
        if folder != self.root and not SKIPPED_MARKS.isdisjoint(names):
            return
        self.folders.append(relative)
        for name in names:
            if name not in SKIPPED_NAMES and folder / name not in self.exclude:
                self._add(folder / name, relative / name, above)
            if self.limit.exceeded_by(len(self.files) + len(self.folders), self.size):
                raise TooLarge(self.name, self.limit)

    def _add(self, path: Path, relative: Path, above: tuple[Path, ...]) -> None:
        if path.is_symlink():
            path = Path(os.path.realpath(path))
            if self.whole and path.is_relative_to(self.root):
                self.links.append((relative, path.relative_to(self.root)))
                return
            if any(folder.is_relative_to(path) for folder in above):
                return  # A loop.
        # What cannot be read here (a dead link, another user's file) the game cannot read either.
        if not os.access(path, os.R_OK):
            return
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            self.add_folder(path, relative, (*above, path))
        elif stat.S_ISREG(status.st_mode):
            self.files.append((relative, path))
            self.size += status.st_size


def _copy_file(source: Path, target: Path) -> None:
    status = source.stat()
    shutil.copyfile(source, target)
    target.chmod(stat.S_IMODE(status.st_mode) & 0o777 | 0o600)
    # Wiping knows a written file by its time, so no file may look as if it was written just now.
    modified = min(status.st_mtime, time.time() - 2)
    os.utime(target, (modified, modified))
