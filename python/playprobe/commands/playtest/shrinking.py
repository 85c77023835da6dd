"""Shortens the way to a failing turn, and plays it again in a fresh process."""

import time
from collections.abc import Sequence

from playprobe import _core
from playprobe.commands.playtest.turn_loop import errors_of
from playprobe.formats.scene import Error
from playprobe.llm.errors import NotRecorded
from playprobe.playtesting.stage import Stage, allows


def shortest_way(
    stage: Stage, error: Error, seed: int, inputs: list[str], seconds: float
) -> _core.Script | None:
    """None if the error does not come again."""
    end = time.monotonic() + seconds

    def test(script: _core.Script) -> tuple[list[str], list[int]] | None:
        return _way(stage, error, script.seed, script.actions, end)

    stage.close()
    if not (whole := _way(stage, error, seed, inputs)):
        return None
    shrunk = _core.shrink(seed, *whole, test, lambda: time.monotonic() > end)
    stage.close()
    confirmed = _way(stage, error, shrunk.seed, shrunk.actions)
    return shrunk if confirmed else _core.Script(seed, whole[0])


def _way(
    stage: Stage, error: Error, seed: int, inputs: Sequence[str], end: float = float("inf")
) -> tuple[list[str], list[int]] | None:
    """The inputs up to the error, and what stands for the state before and after each."""
    played: list[str] = []
    states: list[int] = []
    waiting = iter(inputs)
    try:
        scene = stage.start(seed)
        while True:
            states.append(hash(frozenset(scene.facts.items()) or len(states)) % 2**64)
            errors = errors_of(played[-1] if played else None, scene)
            if any(each.cause == error.cause for each in errors):
                return played, states
            said = next((text for text in waiting if allows(stage, scene, text)), None)
            if said is None or scene.done or scene.fatal or time.monotonic() > end:
                return None
            played.append(said)
            scene = stage.say(said)
    except NotRecorded:
        return None
