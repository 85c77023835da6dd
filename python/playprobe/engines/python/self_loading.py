"""The base of a game that loads its code itself, and so has to be told where its version is."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class OwnCode(NamedTuple):
    folder: Path | None
    """The version's folder."""
    holds: Callable[[str], bool]
    """Whether a file is the game's own."""


class SelfLoading:
    own_code: OwnCode | None = None
    """Set right after construction, unless something other than playprobe made the object."""
