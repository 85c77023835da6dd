"""The folder of one training run, which one process at a time may write to."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from playprobe.agents.models import learner_of, model_file, model_name
from playprobe.commands.train.logbook import CURVE_FILE, LOG_FILE
from playprobe.errors import PlayprobeError
from playprobe.formats.state import GameState
from playprobe.options.groups import FolderOptions

EPISODES_FILE = "play.episodes"
SEARCH_FILE = "search.episodes"


@contextmanager
def open_run(settings: FolderOptions, game: str, agent: str) -> Iterator[Path]:
    """Yields the model's file: that of `resume`, or a new one in `model` or under `state`."""
    name = model_name(agent)
    if settings.resume:
        file = model_file(settings.resume, agent)
    elif settings.model:
        file = settings.model.absolute() / name
        file.parent.mkdir(parents=True, exist_ok=True)
    else:
        file = _new_folder(GameState(settings.state, game).folder.absolute(), agent) / name
    lock = file.with_name(".lock")
    if not (settings.resume or lock.exists() or learner_of(file.parent)):
        _refuse_taken_names(file.parent)
    with lock.open("a") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PlayprobeError(
                f"another run is training in {file.parent}: wait for it, or use another folder"
            ) from None
        if learner_of(file.parent) and not settings.resume:
            raise PlayprobeError(
                f"{file.parent} already holds a model: go on with it by --resume, or give --model "
                "another folder"
            )
        for draft in file.parent.glob(f"{name}.*.tmp"):  # Left by a kill.
            draft.unlink()
        before = {*file.parent.iterdir()} - {lock}
        try:
            yield file
        finally:
            if not file.exists():  # A run that learned nothing leaves nothing.
                for left in {*file.parent.iterdir()} - before:
                    if left.name == "data":
                        shutil.rmtree(left)
                    elif left == lock or left.name == SEARCH_FILE:
                        left.unlink()
                with suppress(OSError):
                    file.parent.rmdir()


def _refuse_taken_names(folder: Path) -> None:
    """In a folder that is no run's, they are the user's."""
    for name in (LOG_FILE, CURVE_FILE, EPISODES_FILE, SEARCH_FILE, "data", "earlier-data"):
        if os.path.lexists(folder / name):
            raise PlayprobeError(
                f"training would write over {folder / name}: move it, or give --model another "
                "folder"
            )


def _new_folder(parent: Path, agent: str) -> Path:
    for number in count(1):
        with suppress(FileExistsError):
            (folder := parent / f"{agent}-{number}").mkdir(parents=True)
            break
    return folder
