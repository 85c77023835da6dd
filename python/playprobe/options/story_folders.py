"""Finds the folder of the story that GAME names."""

import os
from collections.abc import Sequence
from pathlib import Path

from playprobe.installation import PACKAGE

GAME_FILE = "game.yaml"
BUILT_IN = PACKAGE / "stories" / "library"


def builtin_stories() -> list[str]:
    return sorted(file.parent.name for file in BUILT_IN.glob(f"*/{GAME_FILE}"))


def find_story(game: object, search: Sequence[Path] = ()) -> Path | None:
    """GAME is the folder, its game.yaml, its name under `games/`, or a built-in story's."""
    if not isinstance(game, str | os.PathLike):
        return None
    typed = Path(os.path.expanduser(game))  # noqa: PTH111  Keeps `~unknown`.
    if typed.name == GAME_FILE:
        typed = typed.parent
    homes = [home / part for home in (*search, Path()) for part in ("", "games")]
    found = (home / typed for home in (*homes, BUILT_IN))
    # os.path gives False for a name that is too long, such as a command.
    return next((each for each in found if os.path.isfile(each / GAME_FILE)), None)  # noqa: PTH113
