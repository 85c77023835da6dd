"""The one interface through which a text game is played, whatever it is made of."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from playprobe.formats.scene import Scene


class Stage(Protocol):
    actions: list[str]  # Those that the game lists, known after a start.
    free_text: bool

    def start(self, seed: int) -> Scene:
        """Begins on a fresh save."""

    def say(self, text: str) -> Scene: ...

    def close(self) -> None:
        """Ends its process, so that the next start has a new one."""


def allows(stage: Stage, scene: Scene, text: str) -> bool:
    if scene.legal is not None:
        return text in scene.legal
    return stage.free_text or text in stage.actions


def perform(stage: Stage, seed: int, inputs: Iterable[str]) -> Iterator[Scene]:
    """The opening, and a scene for each input until one cannot be played."""
    yield (scene := stage.start(seed))
    for text in inputs:
        if scene.done or scene.fatal or not allows(stage, scene, text):
            return
        yield (scene := stage.say(text))
