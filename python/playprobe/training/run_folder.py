"""The folder of one training run, which one process at a time may write to."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from playprobe.agents.choice import MODEL_FILE, model_file
from playprobe.errors import PlayprobeError
from playprobe.settings import Settings
from playprobe.state import GameState


@contextmanager
def open_run(settings: Settings, game: str, agent: str) -> Iterator[Path]:
    """Yields the model's file: that of `resume`, or a new one in `model` or under `state`."""
    if settings.resume:
        file = model_file(settings.resume)
    elif settings.model:
        file = settings.model.absolute() / MODEL_FILE
        file.parent.mkdir(parents=True, exist_ok=True)
    else:
        file = _new_folder(GameState(settings.state, game).folder.absolute(), agent) / MODEL_FILE
    lock = file.with_name(".lock")
    with lock.open("w") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PlayprobeError(
                f"another run is training in {file.parent}: wait for it, or use another folder"
            ) from None
        if file.exists() and not settings.resume:
            raise PlayprobeError(
                f"{file.parent} already holds a model: go on with it by --resume, or give --model "
                "another folder"
            )
        for draft in file.parent.glob(f"{MODEL_FILE}.*.tmp"):  # Left by a kill.
            draft.unlink()
        try:
            yield file
        finally:
            if not file.exists():
                lock.unlink()
                with suppress(OSError):
                    file.parent.rmdir()


def _new_folder(parent: Path, agent: str) -> Path:
    for number in count(1):
        with suppress(FileExistsError):
            (folder := parent / f"{agent}-{number}").mkdir(parents=True)
            break
    return folder
