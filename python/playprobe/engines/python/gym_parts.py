"""A Gymnasium action as the numbers that it is made of. envs/core/action_parts.h spells them."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from playprobe.errors import PlayprobeError

_KINDS = ("Discrete", "MultiDiscrete", "MultiBinary", "Box", "Tuple", "Dict")
_NUMBER = "\0"  # Stands for one in a name.


class Part(NamedTuple):
    before: str  # What stands before its number in a name.
    low: float
    high: float
    whole: bool


class Parts:
    def __init__(self, space: Any) -> None:
        self._space = space
        *befores, self.after = _pattern(space).split(_NUMBER)
        self.parts = [
            Part(before, *bounds) for before, bounds in zip(befores, _bounds(space), strict=True)
        ]
        self._name = "".join(f"{re.escape(x)}([-+.0-9eE]+)" for x in befores) + re.escape(
            self.after
        )

    def name(self, numbers: list[float]) -> str:
        words = (
            part.before + (str(round(x)) if part.whole else f"{x:g}")
            for part, x in zip(self.parts, numbers, strict=True)
        )
        return "".join(words) + self.after

    def value(self, name: str) -> object:
        """What the environment's `step` takes."""
        spelled = re.fullmatch(self._name, name)
        assert spelled
        numbers = zip(self.parts, map(float, spelled.groups()), strict=True)
        return _value(self._space, (min(max(x, part.low), part.high) for part, x in numbers))


def kind_of(space: object) -> str:
    """By class name, which also fits the spaces of the old `gym` package."""
    for cls in type(space).__mro__:
        if cls.__name__ in _KINDS:
            return cls.__name__
    return type(space).__name__


def unlistable(space: object) -> PlayprobeError:
    return PlayprobeError(
        f"the actions of a {kind_of(space)} space cannot be listed: write a Game with its own "
        "`actions`"
    )


def finite(low: float, high: float) -> tuple[float, float]:
    if math.isinf(low):
        low = -1.0 if math.isinf(high) else high - 2
    return low, low + 2 if math.isinf(high) else high


def _members(space: Any) -> list[tuple[Any, Any]]:
    """Those of a Tuple or a Dict, with their keys."""
    if kind_of(space) == "Dict":
        return sorted(space.spaces.items(), key=lambda member: member[0])
    return [(None, member) for member in space.spaces]


def _pattern(space: Any) -> str:
    if kind_of(space) not in _KINDS:
        raise unlistable(space)
    if kind_of(space) not in ("Tuple", "Dict"):
        return ",".join(_NUMBER * math.prod(space.shape))
    patterns = ((key, _pattern(member)) for key, member in _members(space))
    return " ".join(
        ("" if key is None else f"{key}=") + (f"({pattern})" if " " in pattern else pattern)
        for key, pattern in patterns
    )


def _bounds(space: Any) -> list[tuple[float, float, bool]]:
    import numpy as np

    kind = kind_of(space)
    if kind in ("Tuple", "Dict"):
        return [bounds for _, member in _members(space) for bounds in _bounds(member)]
    if kind == "Box":
        ends = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
        return [(*finite(low, high), space.dtype.kind != "f") for low, high in ends]
    sizes = 2 if kind == "MultiBinary" else space.n if kind == "Discrete" else space.nvec
    starts, counts = (
        np.broadcast_to(each, space.shape).ravel().tolist()
        for each in (getattr(space, "start", 0), sizes)
    )
    return [(start, start + n - 1, True) for start, n in zip(starts, counts, strict=True)]


def _value(space: Any, numbers: Iterator[float]) -> object:
    import numpy as np

    kind = kind_of(space)
    if kind == "Discrete":
        return int(next(numbers))
    if kind == "Tuple":
        return tuple(_value(member, numbers) for member in space.spaces)
    if kind == "Dict":
        return {key: _value(member, numbers) for key, member in _members(space)}
    return np.fromiter(numbers, space.dtype, math.prod(space.shape)).reshape(space.shape)
