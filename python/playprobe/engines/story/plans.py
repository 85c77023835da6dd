"""Finds a story's folder in each version."""

from collections.abc import Sequence
from pathlib import Path

from playprobe.engines.locating import game_file, implied
from playprobe.errors import PlayprobeError
from playprobe.options.story_folders import BUILT_IN, GAME_FILE
from playprobe.versions.resolving.version import Surroundings, resolve_all
from playprobe.versions.workspace.plan import Plan


def plan_story(
    typed: str, folder: Path, names: Sequence[str | None], around: Surroundings
) -> tuple[str, list[Plan]]:
    file = folder.resolve() / GAME_FILE
    versions = resolve_all(names, file, around, lambda: implied.copy_whole(file.parent, around))
    plans = []
    for version in versions:
        if not (own := game_file.suffixes_in(version.files, version.cwd, file)):
            raise PlayprobeError(
                f"version {version.name} has no {folder.name}/{GAME_FILE}: give a version that "
                "holds the story"
            )
        originals = (str(version.original),) if version.original else ()
        target, files = str(own[0].parent), str(version.files)
        plans.append(Plan("story", target, version.name, files, originals=originals))
    return typed if folder.parent == BUILT_IN else str(file.parent), plans
