"""Loads the learning module, which runs only on the torch that it was built with."""

import ctypes
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError

LEARNERS = ("ppo", "ca2")

_REBUILD = (
    "run `pip install scikit-build-core pybind11 torch tensorboard`, and then "
    "`pip install --no-build-isolation --no-deps --force-reinstall --no-cache-dir SOURCE`, "
    "where SOURCE is playprobe's checkout, sdist or git URL"
)


@cache
def load_learning() -> None:
    """Enters the learners in the core's registry. Python's torch is not imported: that would take
    seconds, and bring in a NumPy that may not be the game's."""
    stamp = Path(_core.__file__).with_name("_learning.torch")
    if not stamp.is_file():
        raise PlayprobeError(
            f"this playprobe was built without torch, which learners need: {_REBUILD}"
        )
    built_with = stamp.read_text().strip()
    torch = next(iter(metadata.distributions(name="torch")), None)
    if torch is None or torch.version != built_with:
        raise PlayprobeError(
            f"playprobe's learners were built with torch {built_with}, but "
            f"{f'torch {torch.version}' if torch else 'no torch'} is installed. Install "
            f"torch=={built_with}, or build them again: {_REBUILD}"
        )
    try:
        ctypes.CDLL(str(torch.locate_file("torch/lib/libtorch_cpu.so")))
        import_module("playprobe._learning")
    except (OSError, ImportError) as error:
        raise PlayprobeError(
            f"playprobe's learners do not load with this build of torch {built_with} ({error}). "
            f"Build them again: {_REBUILD}"
        ) from None
