"""Loads the learning module, which runs only on the torch that it was built with."""

import ctypes
import shlex
import sys
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.installation.source import installed_from, pip_install

LEARNERS = ("ppo", "ca2")
_NEEDS = ("tensorboard>=2.16", "torch>=2.11")


def agent_names() -> list[str]:
    return sorted({*_core.agent_names(), *LEARNERS})


def _rebuild() -> str:
    """Says how to install this same playprobe again, compiled against this Python's torch."""
    source = installed_from()
    if source and not source.url.endswith(".whl"):
        package, hint = ["--editable"] * source.editable + [source.requirement], ""
    else:
        package, hint = ["SOURCE"], ", where SOURCE is its checkout, sdist or git+URL"
    again = pip_install("--force-reinstall", "--no-deps", "--no-cache-dir", *package)
    python = shlex.quote(sys.executable)
    return f"run `{pip_install(*_NEEDS)} && PLAYPROBE_TORCH_PYTHON={python} {again}`{hint}"


@cache
def load_learning() -> None:
    """Enters the learners in the core's registry. Python's torch is not imported: that would take
    seconds, and bring in a NumPy that may not be the game's."""
    stamp = Path(_core.__file__).with_name("_learning.torch")
    if not stamp.is_file():
        raise PlayprobeError(
            f"this playprobe was built without torch, which learners need: {_rebuild()}"
        )
    built_with = stamp.read_text().strip()
    torch = next(iter(metadata.distributions(name="torch")), None)
    if torch is None or torch.version != built_with:
        raise PlayprobeError(
            f"playprobe's learners were built with torch {built_with}, but "
            f"{f'torch {torch.version}' if torch else 'no torch'} is installed. Install "
            f"torch=={built_with}, or build them again: {_rebuild()}"
        )
    try:
        ctypes.CDLL(str(torch.locate_file("torch/lib/libtorch_cpu.so")))
        import_module("playprobe._learning")
    except (OSError, ImportError) as error:
        raise PlayprobeError(
            f"playprobe's learners do not load with this build of torch {built_with} ({error}). "
            f"Build them again: {_rebuild()}"
        ) from None


def why_torch_has_no_gpu() -> str | None:
    load_learning()
    reason: str | None = import_module("playprobe._learning").why_torch_has_no_gpu()
    return reason


def ppo_settings(model: Path) -> dict[str, str]:
    load_learning()
    settings: dict[str, str] = import_module("playprobe._learning").ppo_settings(str(model))
    return settings
