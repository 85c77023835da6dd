"""A subject is one GAME at one version V, ready to be played in private by worker processes."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playprobe.subjects.opening import open_subjects
    from playprobe.subjects.subject import Launch, Subject

__all__ = ["Launch", "Subject", "open_subjects"]


def __getattr__(name: str) -> object:
    # Every worker imports this package for `loading`, and needs none of the parent's half.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "opening" if name == "open_subjects" else "subject"
    return getattr(import_module(f"{__name__}.{module}"), name)
