"""CA2's demonstrations as NumPy arrays, mapped from disk. docs/how-to/ca2.md gives the format."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprobe.errors import PlayprobeError

_FORMAT = 1
_INDEX = "index.json"
_COLUMNS = {
    "episodes": "first_step:u8 steps:u4 start:u4 seed:u4 goal:u4",
    "steps": "first_reading:u8 first_call:u8 readings:u4 calls:u4 action:u4 frame:u4",
    "readings": "name:u4 code:u4 amount:f4",
    "calls": "function:i4 caller:i4 depth:i4",
}


@dataclass(frozen=True)
class Demonstrations:
    game: str
    functions: list[str]
    actions: list[str]
    facts: dict[int, str]
    episodes: NDArray[np.void]
    steps: NDArray[np.void]
    readings: NDArray[np.void]
    calls: NDArray[np.void]
    frames: NDArray[np.uint8]

    def steps_of(self, episode: np.void) -> NDArray[np.void]:
        return self.steps[episode["first_step"] :][: episode["steps"]]

    def readings_of(self, step: np.void) -> NDArray[np.void]:
        """What the game showed before the step."""
        return self.readings[step["first_reading"] :][: step["readings"]]

    def calls_of(self, step: np.void) -> NDArray[np.void]:
        """What the step ran."""
        return self.calls[step["first_call"] :][: step["calls"]]


def load_demonstrations(run: str | os.PathLike[str]) -> Demonstrations:
    """`run` is the folder of a run of `train ca2`."""
    if not (folder := data_folder(Path(run))):
        raise PlayprobeError(f"{run} holds no demonstrations: give a run of `train ca2`")
    index = read_index(folder)

    def column(name: str, dtype: Any, *shape: int) -> NDArray[Any]:
        shape = (index["rows"][name], *shape)
        if not all(shape):
            return np.zeros(shape, dtype)
        try:
            return np.memmap(folder / f"{name}.bin", dtype, "r", shape=shape)
        except (OSError, ValueError):
            raise _damaged(folder) from None

    columns = {
        name: column(name, [tuple(field.split(":")) for field in fields.split()])
        for name, fields in _COLUMNS.items()
    }
    frames = column("frames", np.uint8, index["frame_height"], index["frame_width"], 3)
    game, functions, actions = index["game"], index["functions"], index["actions"]
    return Demonstrations(game, functions, actions, index["facts"], frames=frames, **columns)


def data_folder(run: Path) -> Path | None:
    return next((each for each in (run / "data", run) if (each / _INDEX).is_file()), None)


def read_index(folder: Path) -> dict[str, Any]:
    try:
        index: dict[str, Any] = json.loads((folder / _INDEX).read_bytes())
        if index["schema"] > _FORMAT:
            raise PlayprobeError(f"the data in {folder} is from a later release; upgrade playprobe")
        sizes = [index["rows"][name] for name in (*_COLUMNS, "frames")]
        sizes += [index["frame_height"], index["frame_width"]]
        index["facts"] = dict(index["facts"])
        named = all(
            isinstance(n, str) for n in (index["game"], *index["functions"], *index["actions"])
        )
        if named and all(isinstance(size, int) and 0 <= size < 2**48 for size in sizes):
            return index
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise _damaged(folder)


def _damaged(folder: Path) -> PlayprobeError:
    return PlayprobeError(f"the data in {folder} is damaged; restore it from a copy, or remove it")
