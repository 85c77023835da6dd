"""The engines whose projects need no adapter. The first that holds a folder's project plays it."""

import os
from collections.abc import Sequence
from pathlib import Path

from playprobe.engines.browser.engine import Browser
from playprobe.engines.godot.engine import Godot3, Godot4
from playprobe.engines.love.engine import Love
from playprobe.engines.projects.engine import Engine
from playprobe.engines.pygame.engine import Pygame

ENGINES: tuple[Engine, ...] = (
    Godot4(),
    Godot3(),
    Love(),
    Pygame(),
    Browser(),  # Last, as a project of any other kind may have a web page too.
)


def engine_named(name: str) -> Engine:
    return next(engine for engine in ENGINES if engine.name == name)


def engine_of(folder: Path) -> Engine | None:
    is_folder = os.path.isdir(folder)  # noqa: PTH112  False for a name that is too long.
    return next((engine for engine in ENGINES if is_folder and engine.holds_project(folder)), None)


def find_project(typed: str, homes: Sequence[Path]) -> tuple[Engine, Path] | None:
    for home in homes:
        folder = home / os.path.expanduser(typed)  # noqa: PTH111  Keeps `~unknown`.
        if engine := engine_of(folder):
            return engine, folder.resolve()
    return None


def signs() -> str:
    return "; ".join(f"for {engine.name}, {engine.sign}" for engine in ENGINES)
