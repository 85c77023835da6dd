"""The worker's half of the watch."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playprobe import _watch
from playprobe.versions.workspace.plan import Workspace


def join_watch(workspace: Workspace) -> None:
    """For this process and all that it starts. Without a watch, it does nothing."""
    _watch.join(bytes(workspace.root))


@contextmanager
def unwatched(workspace: Workspace) -> Iterator[None]:
    """Lets this thread reach files that are playprobe's business and not the game's."""
    excuse = Path(f"{workspace.excuse}{threading.get_native_id()}")
    excuse.touch()
    try:
        yield
    finally:
        excuse.unlink()
