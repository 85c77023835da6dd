"""Defaults for the built-in games: which there are, the version to play, and the device."""

import logging

from playprobe import _core
from playprobe.errors import PlayprobeError

DEVICES = ("auto", "cpu", "cuda")


def game_names() -> list[str]:
    return [name for name in _core.builtin_names() if not name.endswith(":keys")]


def latest_clean(game: str) -> str:
    return f"{_core.builtin_versions(game)[-1]}-clean"


def choose_device(device: str) -> str:
    """Settles `auto`. Asking for `cuda` where there is none is refused when a batch is made."""
    if device not in DEVICES:
        raise PlayprobeError(f"device must be one of {', '.join(DEVICES)}, not {device!r}")
    if device != "auto":
        return device
    if reason := _core.why_no_cuda():
        logging.getLogger("playprobe").warning("Running on the CPU, because %s.", reason)
        return "cpu"
    return "cuda"
