"""Shortens the way to a failing turn, and plays it again in a fresh process."""

import time
from collections.abc import Callable, Sequence

from playprobe import _core
from playprobe.formats.scene import Scene
from playprobe.llm.errors import NotRecorded
from playprobe.playtesting.stage import Stage, allows

Goal = Callable[[Sequence[str], Scene], bool]  # Of the inputs so far, and their last scene.


def shortest_way(
    stage: Stage, goal: Goal, seed: int, inputs: list[str], seconds: float
) -> _core.Script | None:
    """None if the goal is not met again."""
    end = time.monotonic() + seconds

    def test(script: _core.Script) -> tuple[list[str], list[int]] | None:
        return _way(stage, goal, script.seed, script.actions, end)

    stage.close()
    if not (whole := _way(stage, goal, seed, inputs)):
        return None
    shrunk = _core.shrink(seed, *whole, test, lambda: time.monotonic() > end)
    stage.close()
    confirmed = _way(stage, goal, shrunk.seed, shrunk.actions)
    return shrunk if confirmed else _core.Script(seed, whole[0])


def _way(
    stage: Stage, goal: Goal, seed: int, inputs: Sequence[str], end: float = float("inf")
) -> tuple[list[str], list[int]] | None:
    """The inputs up to the goal, and what stands for the state before and after each."""
    played: list[str] = []
    states: list[int] = []
    waiting = iter(inputs)
    try:
        scene = stage.start(seed)
        while True:
            states.append(hash(frozenset(scene.facts.items()) or len(states)) % 2**64)
            if goal(played, scene):
                return played, states
            said = next((text for text in waiting if allows(stage, scene, text)), None)
            if said is None or scene.done or scene.fatal or time.monotonic() > end:
                return None
            played.append(said)
            scene = stage.say(said)
    except NotRecorded:
        return None
