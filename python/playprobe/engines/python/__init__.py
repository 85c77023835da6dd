"""Makes a game written in Python, or a Gymnasium environment, playable by the C++ core.

Importing this package imports neither NumPy nor Gymnasium: a worker must first be able to put a
version's own copies on the import path.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from playprobe import _core
from playprobe.engines.python.blame import Blame
from playprobe.engines.python.game_file import load_game_file
from playprobe.engines.python.gym_registry import gymnasium_maker
from playprobe.engines.python.instance import Instance
from playprobe.engines.python.self_loading import OwnCode
from playprobe.installation import PACKAGE

__all__ = ["GameCode", "gymnasium_maker", "load_game_file", "python_game"]


@dataclass(frozen=True)
class GameCode:
    """Which files are the game's own code: traced, and blamed for exceptions."""

    folder: Path | None
    """The version's folder. Traces name files relative to it."""
    packages: tuple[Path, ...] = ()
    """Installed packages or modules that also count, named relative to their parent."""


def python_game(
    make: Callable[[], object],
    code: GameCode,
    origin: Callable[[], str] | None = None,
    *,
    traced: bool = True,
    free_text: bool = False,
) -> _core.GameSource:
    """The game that `make()` returns, as the core plays it.

    `origin` is asked once per instance, after the first reset, where the game was loaded from.
    """
    files = _core.GameFiles(
        folder=None if code.folder is None else os.fsencode(code.folder),
        packages=[os.fsencode(package) for package in code.packages],
        excluded=os.fsencode(PACKAGE),
    )
    blame = Blame(files, make, code.folder)
    own_code = OwnCode(code.folder, lambda file: files.name(os.fsencode(file)) is not None)
    return _core.python_game(
        lambda: Instance(make, blame, origin, own_code, free_text), files if traced else None
    )
