"""Scenes that were played from a script, shown as a scenario's expectations read an episode."""

from collections.abc import Sequence

from playprobe import _core
from playprobe.formats.scene import Scene


class PlayedScenes:
    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes = scenes
        self.length = len(scenes) - 1
        self.crash = scenes[-1].fatal.message if scenes[-1].fatal else None

    def facts(self, step: int, /) -> dict[str, int | float | str]:
        return {**self.scenes[step].facts, "done": self.scenes[step].done}

    def text(self, step: int, /) -> str:
        return self.scenes[step].text

    def legal(self, step: int, /) -> list[str] | None:
        return self.scenes[step].legal

    def broken(self, step: int, /) -> list[str]:
        errors = self.scenes[step].errors
        return [each.invariant for each in errors if each.kind == "invariant"]

    def calls(self, step: int, /) -> list[list[_core.Function]]:
        return [[_core.Function(name, "")] for name in self.scenes[step].functions]

    def lines(self, step: int, /) -> list[tuple[_core.Function, int]]:
        return []
