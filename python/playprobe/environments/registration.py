"""Enters the built-in games in Gymnasium's registry, without importing Gymnasium.

`gymnasium.make("playprobe:playprobe/Kitchen-v0")` counts on `import playprobe` to do this. But a
worker imports playprobe before it knows which Gymnasium its game wants, and a script may import
the two in either order. So if Gymnasium is not there yet, this waits for it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: ModuleType) -> None:
    from playprobe.options.builtin import game_names

    if gymnasium.__version__.startswith("0."):  # That of a version under test.
        return
    for name in game_names():
        gymnasium.register(
            f"playprobe/{name.capitalize()}-v0",
            entry_point="playprobe.environments.single:Env",
            vector_entry_point="playprobe.environments.vector:VectorEnv",
            kwargs={"game": name},
        )


class _AfterGymnasium:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium" or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            del loader.exec_module
            execute(module)
            _register(module)

        loader.exec_module = execute_and_register
        return spec
