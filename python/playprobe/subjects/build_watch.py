"""Keeps a build that names one of the user's folders to the files of its own version."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playprobe.subjects.journal import Journal
from playprobe.subjects.plan import Workspace
from playprobe.subjects.provenance import check_entered
from playprobe.subjects.versions import Surroundings
from playprobe.subjects.watch import watch_build
from playprobe.subjects.watched import join_watch
from playprobe.subjects.wiping import remove

MARK = "PLAYPROBE_BUILD"  # A variable that holds the build's folder.
_HEAD_BYTES = 1 << 20


@contextmanager
def watching(
    command: str, folder: Path, originals: list[Path], name: str, around: Surroundings
) -> Iterator[Callable[[], None] | None]:
    """Yields what the build's process is to call before it starts.

    Other builds go unwatched, since a watch rules out `sudo`, snaps and servers that stay on.
    """
    paths = [bytes(each) for each in originals]
    if not any(path in text for text in _texts(command, folder) for path in paths):
        yield None
        return
    workspace = Workspace(around.new_folder())
    watch_build(originals, folder, workspace, workspace.log)
    try:
        yield lambda: join_watch(workspace)
    finally:
        _end_servers(folder)
    check_entered(Journal(workspace.log), list(map(str, originals)), folder, f"the build of {name}")
    remove(workspace.root)


def _texts(command: str, folder: Path) -> Iterator[bytes]:
    yield os.fsencode(command)
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            if b"\0" not in (head := file.read(_HEAD_BYTES)):
                yield head


def _end_servers(folder: Path) -> None:
    """One that the build started, as Gradle does, could open no file once the watch has ended."""
    mark = os.fsencode(f"{MARK}={folder}")
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes().split(b"\0"):
                os.kill(int(process.name), signal.SIGKILL)
