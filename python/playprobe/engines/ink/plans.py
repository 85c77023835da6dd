"""Finds an ink story in each version, and plans how it is played."""

import os
import shutil
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from playprobe.engines.ink.outline import Outline, mark_up
from playprobe.engines.ink.sources import (
    CACHE_VARIABLE,
    compiled,
    line_with,
    lines_by_passage,
    main_files,
)
from playprobe.engines.locating import game_file, implied
from playprobe.errors import PlayprobeError
from playprobe.versions.resolving.version import Surroundings, Version, resolve_all
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.setup import Setup

_COMPILERS = ("inklecate", "rinklecate")


def find_ink(typed: str, homes: Sequence[Path]) -> Path | None:
    """The story of a folder."""
    for home in homes:
        folder = home / os.path.expanduser(typed)  # noqa: PTH111  Keeps `~unknown`.
        stories = main_files(folder) if os.path.isdir(folder) else []  # noqa: PTH112
        if len(stories) > 1:
            names = ", ".join(each.name for each in stories)
            raise PlayprobeError(f"{folder} holds several ink stories ({names}): give one as GAME")
        if stories:
            return game_file.absolute(stories[0])
    return None


def plan_ink(
    typed: Path,
    names: Sequence[str | None],
    search: Sequence[Path],
    around: Surroundings,
    setup: Setup,
) -> tuple[str, list[Plan]]:
    found = game_file.find_named(typed, search)

    def unnamed() -> Version:
        file = found or game_file.find_in_versions(typed, [], search)
        parts = {line.file for lines in lines_by_passage(file).values() for line in lines[:1]}
        inside = [part for part in parts if part.resolve().is_relative_to(file.parent)]
        return implied.copy_implied(file.parent, [file, *inside], around)

    versions = resolve_all(names, found, around, unnamed)
    named = found or game_file.find_in_versions(typed, versions, search)
    compiler = _compiler(setup.engine) if named.suffix.lower() == ".ink" else ""
    plans = []
    for version in versions:
        if not (own := game_file.suffixes_in(version.files, version.cwd, named)):
            raise PlayprobeError(
                f"version {version.name} has no {named.name}: give a version that holds the story"
            )
        player = (sys.executable, "-P", "-m", "playprobe.engines.ink.player")
        plan = Plan(
            "exec",
            str(own[0]),
            version.name,
            pristine=str(version.files),
            command=(*player, str(own[0]), compiler),
            names_version=True,
            variables={CACHE_VARIABLE: str(around.scratch / "ink")},
            **version.lineage(versions),
        )
        plans.append(plan)
        externals = read_outline(plan).externals  # So a draft that does not compile ends the run.
    if externals:
        around.say(
            f"These EXTERNAL functions have no fallback, so give 0: {', '.join(sorted(externals))}."
        )
    return str(named), plans


def plays_ink(plan: Plan) -> bool:
    return CACHE_VARIABLE in plan.variables


def read_outline(plan: Plan) -> Outline:
    shown = f"{plan.target} (version `{plan.version}`)"
    cache = Path(plan.variables[CACHE_VARIABLE])
    story = compiled(Path(plan.pristine, plan.target), plan.command[-1], shown, cache)
    try:
        return mark_up(story)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise PlayprobeError(f"{shown} is damaged: export it again") from None


def traced_lines(plan: Plan) -> dict[str, dict[int, str]]:
    """The passage of each line that a trace can have, by file: headers, and lines of text."""
    passages, files = (
        lines_by_passage(Path(plan.pristine, plan.target)),
        dict[str, dict[int, str]](),
    )
    marks = read_outline(plan).marks
    for name, lines in passages.items():
        texts = (line_with(mark.text, lines) for mark in marks if mark.passage == name)
        own = files.setdefault(os.path.relpath(lines[0].file, plan.pristine), {})
        own |= dict.fromkeys(chain([lines[0].number], *texts), name)
    return files


def _compiler(named: str | None) -> str:
    for name in [named] if named else _COMPILERS:
        if found := shutil.which(os.path.expanduser(name)):  # noqa: PTH111  Keeps `./`.
            return str(Path(found).absolute())
    raise PlayprobeError(
        f"a .ink file needs ink's compiler, and {named or _COMPILERS[0]} is not on PATH. Install "
        "it from github.com/inkle/ink/releases, or give its path with --engine. Or export the "
        "story from Inky as JSON, and give that file as GAME"
    )
