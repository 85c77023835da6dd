"""Undoes what a game has written to its private copy and home."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.watched import unwatched

_Signature = tuple[int, int, int]

# File systems round times by up to this much.
_CLOCK_TICK_NS = 2_000_000_000


def remove(path: Path) -> None:
    """Deletes a file or a folder, whatever modes a game has left on it."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        with suppress(OSError):
            for _ in _walk(str(path)):  # Walking unlocks.
                pass
        shutil.rmtree(path, ignore_errors=True)


class Wiper:
    """Remembers a workspace as it is now. A call puts it back, at one `stat` per unchanged file."""

    def __init__(self, workspace: Workspace, pristine: str) -> None:
        self._roots = (str(workspace.copy), str(workspace.home))
        self._folders = set(self._roots)
        self._links: dict[str, Path] = {}
        self._files: dict[str, _Signature] = {}
        self._sources: dict[str, str] = {}
        self._workspace = workspace
        with unwatched(workspace):
            self._survey(pristine, workspace.stash)

    def _survey(self, pristine: str, stash: Path) -> None:
        stash.mkdir(exist_ok=True)
        for root in self._roots:
            for path, status in _walk(root):
                if stat.S_ISDIR(status.st_mode):
                    self._folders.add(path)
                elif stat.S_ISLNK(status.st_mode):
                    self._links[path] = Path(path).readlink()
                elif stat.S_ISREG(status.st_mode):
                    original = pristine + path[len(root) :] if root == self._roots[0] else ""
                    self._remember(path, status, original, stash)

    def _remember(self, path: str, status: os.stat_result, original: str, stash: Path) -> None:
        if not _has_signature(original, _signature(status)):
            original = str(stash / str(len(self._files)))
            _backdate(path, status)
            shutil.copy2(path, original)
            status = os.lstat(path)
        self._files[path] = _signature(status)
        self._sources[path] = original

    def __call__(self) -> None:
        with unwatched(self._workspace):
            self._restore()

    def _restore(self) -> None:
        intact = set()
        for root in self._roots:
            Path(root).mkdir(exist_ok=True)
            for path, status in _walk(root):
                if self._files.get(path) == _signature(status) or self._keeps(path, status):
                    intact.add(path)
                elif path not in self._files or status.st_mode != self._files[path][0]:
                    remove(Path(path))
        for path in sorted(self._folders - intact):
            Path(path).mkdir(exist_ok=True)
        for path in self._links.keys() - intact:
            Path(path).symlink_to(self._links[path])
        for path in self._files.keys() - intact:
            # In place where the file is still there, since the game may hold it open.
            shutil.copy2(self._sources[path], path)

    def _keeps(self, path: str, status: os.stat_result) -> bool:
        if stat.S_ISLNK(status.st_mode):
            return self._links.get(path) == Path(path).readlink()
        return stat.S_ISDIR(status.st_mode) and path in self._folders


def _backdate(path: str, status: os.stat_result) -> None:
    """Ages a fresh file, so that rewriting it within the same clock tick still shows."""
    latest = time.time_ns() - _CLOCK_TICK_NS
    if status.st_mtime_ns > latest:
        os.utime(path, ns=(status.st_atime_ns, latest))


def _signature(status: os.stat_result) -> _Signature:
    return status.st_mode, status.st_size, status.st_mtime_ns


def _has_signature(path: str, signature: _Signature) -> bool:
    try:
        return _signature(os.lstat(path)) == signature
    except OSError:
        return False


def _walk(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yields everything below a folder, unlocking folders. The caller may delete what it gets."""
    try:
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            Path(folder).chmod(0o700)
        opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except FileNotFoundError:
        return
    found = []
    try:
        # By descriptor, since the watch stops a worker at every `stat` of a path.
        for name in os.listdir(opened):  # noqa: PTH208
            with suppress(FileNotFoundError):
                found.append((f"{folder}/{name}", os.lstat(name, dir_fd=opened)))
    finally:
        os.close(opened)
    for path, status in found:
        yield path, status
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(path)
