"""The environment variables that playprobe's child processes start from."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from playprobe.installation import PACKAGE

LLM_KEY = "PLAYPROBE_LLM_KEY"
OWN_FOLDER = PACKAGE.parent  # That playprobe is imported from.


def inherited() -> dict[str, str]:
    """The user's, without the LLM's key."""
    return {name: value for name, value in os.environ.items() if name != LLM_KEY}


def led_to_copy(
    variables: Mapping[str, str], originals: Collection[str], copy: Path
) -> dict[str, str]:
    """A path into one of the user's folders, alone or in a list, becomes the copy's."""

    def own(entry: str) -> str:
        if not entry.startswith("/") or entry == str(OWN_FOLDER):
            return entry
        place = counterpart(Path(os.path.realpath(entry)), originals, copy)
        return str(place) if place and os.path.lexists(place) else entry

    return {
        name: os.pathsep.join(map(own, value.split(os.pathsep)))
        for name, value in variables.items()
    }


def counterpart(path: Path, originals: Collection[str], copy: Path) -> Path | None:
    """Where a copy would have a resolved path of the user's."""
    holders = [each for each in originals if path.is_relative_to(each)]
    return copy / path.relative_to(max(holders, key=len)) if holders else None
