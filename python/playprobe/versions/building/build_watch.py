"""Keeps a build that names one of the user's folders to the files of its own version."""

import os
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playprobe.versions.provenance.checking import check_entered
from playprobe.versions.provenance.opened_files import changed_files, noting_opened, refuse_opened
from playprobe.versions.resolving.version import Surroundings, Version
from playprobe.versions.workspace.journal import Journal
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.watch import watch_build
from playprobe.versions.workspace.watched import join_watch
from playprobe.versions.workspace.wiping import remove

MARK = "PLAYPROBE_BUILD"  # A variable that holds the build's folder.
_HEAD_BYTES = 1 << 20


@contextmanager
def watching(
    command: str, folder: Path, versions: Sequence[Version], name: str, around: Surroundings
) -> Iterator[Callable[[], None] | None]:
    """Yields what the build's process is to call before it starts.

    Other builds go unwatched, since a watch rules out `sudo`, snaps and servers that stay on.
    """
    originals = [each.original for each in versions if each.original]
    spellings = re.compile(b"|".join(map(_spellings, originals)))
    if not originals or not any(map(spellings.search, _texts(command, folder))):
        yield None
        return
    names, who = list(map(str, originals)), f"the build of {name}"
    changed = changed_files(versions[0].files, versions[-1].files) if len(versions) == 2 else ()
    workspace = Workspace(around.new_folder())
    watch_build(originals, folder, workspace, workspace.log)
    try:
        with noting_opened(names, changed) as opened:
            yield lambda: join_watch(workspace)
    finally:
        _end_servers(folder)
    journal = Journal(workspace.log)
    check_entered(journal, names, folder, who)
    if journal.escaped:
        refuse_opened(opened, who)
    remove(workspace.root)


def _spellings(folder: Path) -> bytes:
    """A pattern for its path: in full, or from `~`, `$HOME`, `${HOME}` or `$(HOME)`."""
    whole, home = re.escape(bytes(folder)), Path.home().resolve()
    if home not in folder.parents:
        return whole
    return whole + rb"""|(?:~|HOME[})"]*)/["']?""" + re.escape(bytes(folder.relative_to(home)))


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
