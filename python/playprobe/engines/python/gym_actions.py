"""Lists and names the actions of a Gymnasium action space."""

import enum
import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from playprobe import _core
from playprobe.engines.python.gym_parts import Parts, finite, kind_of, unlistable
from playprobe.errors import PlayprobeError

_MAX_GRID = 125
"""Continuous actions get as fine a grid as stays within this many points."""


class _TooManyError(PlayprobeError):
    """A space has more actions than a game may list."""


def list_actions(env: Any, notices: list[str]) -> dict[str, object]:
    """Every action of `env` by name, in the order that a flat `action_mask` has them."""
    try:
        actions = _enumerate(env.action_space, notices)
    except _TooManyError:
        return _parts_alone(env.action_space, notices)
    if kind_of(env.action_space) == "Discrete" and (
        names := _own_names(env, list(actions.values()))
    ):
        return dict(zip(names, actions.values(), strict=True))
    return actions


def without_mask(shown: object) -> tuple[object, object]:
    """An observation or an `info`, and the `action_mask` that was in it, or None."""
    if not isinstance(shown, (dict, Mapping)) or "action_mask" not in shown:
        return shown, None
    rest = dict(shown)
    return rest, rest.pop("action_mask")


def legal_among(actions: Collection[str], space: Any, mask: Any) -> list[str]:
    flags = _allowed(space, mask)
    if len(flags) != len(actions):
        raise PlayprobeError(
            f"`action_mask` covers {len(flags)} actions, but the action space has "
            f"{len(actions)}: give one entry per action"
        )
    return list(itertools.compress(actions, flags))


def _allowed(space: Any, mask: Any) -> list[bool]:
    """Whether `mask` allows each listed action. It is flat, or a mask that `space.sample` takes."""
    kind = kind_of(space)
    if kind in ("Tuple", "Dict") and isinstance(mask, tuple | dict):
        keys = sorted(space.spaces) if kind == "Dict" else range(len(space.spaces))
        parts = [_allowed(space.spaces[key], mask[key]) for key in keys]
    elif kind == "MultiDiscrete":
        sizes = space.nvec.ravel().tolist()
        flags = _flags(mask)
        if len(flags) != sum(sizes):
            return flags
        ends = itertools.accumulate(sizes)
        parts = [flags[end - size : end] for size, end in zip(sizes, ends, strict=True)]
    elif kind == "MultiBinary":
        import numpy as np

        # Here 0 and 1 force a bit, and 2 leaves it free.
        parts = [[bit != 1, bit != 0] for bit in np.ravel(mask).tolist()]
    else:
        return _flags(mask)
    _check_count(space, map(len, parts))
    return [all(flags) for flags in itertools.product(*parts)]


def _flags(mask: Any) -> list[bool]:
    if hasattr(mask, "ravel"):
        return list(map(bool, mask.ravel().tolist()))
    if isinstance(mask, list | tuple):
        return [flag for part in mask for flag in _flags(part)]
    return [bool(mask)]


def _enumerate(space: Any, notices: list[str]) -> dict[str, object]:
    import numpy as np

    kind = kind_of(space)
    if kind == "Discrete":
        start = int(getattr(space, "start", 0))
        _check_count(space, [int(space.n)])
        return {str(n): n for n in range(start, start + int(space.n))}
    if kind == "MultiDiscrete":
        starts = np.broadcast_to(getattr(space, "start", 0), space.shape).ravel().tolist()
        sizes = space.nvec.ravel().tolist()
        return _arrays(space, [range(s, s + n) for s, n in zip(starts, sizes, strict=True)])
    if kind == "MultiBinary":
        return _arrays(space, [range(2)] * math.prod(space.shape))
    if kind == "Box":
        return _grid(space, notices)
    if kind == "Tuple":
        return dict(_combine(space, [_enumerate(part, notices) for part in space.spaces], None))
    if kind == "Dict":
        keys = sorted(space.spaces)
        parts = [_enumerate(space.spaces[key], notices) for key in keys]
        return {
            name: dict(zip(keys, values, strict=True))
            for name, values in _combine(space, parts, keys)
        }
    raise unlistable(space)


def _parts_alone(space: Any, notices: list[str]) -> dict[str, object]:
    """Every part at rest, then each alone at its other values, or at either end of an axis."""
    spelling = Parts(space)
    parts = spelling.parts
    sizes = [int(part.high - part.low) + 1 if part.whole else 2 for part in parts]
    _check_count(space, [sum(sizes), len(parts)])
    rest = [part.low if part.whole else (part.low + part.high) / 2 for part in parts]
    points = [rest] + [
        [*rest[:i], x, *rest[i + 1 :]]
        for i, (_, low, high, whole) in enumerate(parts)
        for x in (range(int(low) + 1, int(high) + 1) if whole else (low, high))
    ]
    notices.append(
        "the action's parts have too many combinations to list, so search moves one at a time, "
        "and what only several do together is not tested"
    )
    return {name: spelling.value(name) for name in map(spelling.name, points)}


def _combine(
    space: Any, parts: list[dict[str, object]], keys: list[str] | None
) -> Iterable[tuple[str, tuple[object, ...]]]:
    _check_count(space, map(len, parts))
    labels = [f"{key}=" for key in keys] if keys else [""] * len(parts)
    for choice in itertools.product(*(part.items() for part in parts)):
        names = (f"({name})" if " " in name else name for name, _ in choice)
        yield " ".join(map(str.__add__, labels, names)), tuple(value for _, value in choice)


def _arrays(space: Any, axes: Sequence[Sequence[float]]) -> dict[str, object]:
    _check_count(space, map(len, axes))
    return _named_points(space, itertools.product(*axes))


def _named_points(space: Any, points: Iterable[Sequence[float]]) -> dict[str, object]:
    import numpy as np

    def name(point: Sequence[float]) -> str:
        return ",".join(str(x) if isinstance(x, int) else f"{x:g}" for x in point)

    return {name(point): np.array(point, space.dtype).reshape(space.shape) for point in points}


def _grid(space: Any, notices: list[str]) -> dict[str, object]:
    import numpy as np

    whole = space.dtype.kind != "f"
    bounds = [
        finite(low, high)
        for low, high in zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
    ]
    if whole and math.prod(high - low + 1 for low, high in bounds) <= _MAX_GRID:
        return _arrays(space, [range(int(low), int(high) + 1) for low, high in bounds])

    levels = 5 if 5 ** len(bounds) <= _MAX_GRID else 3
    axes = [np.linspace(low, high, levels).tolist() for low, high in bounds]
    if whole:
        axes = [[round(x) for x in axis] for axis in axes]
    if levels ** len(axes) <= _MAX_GRID:
        actions = _arrays(space, axes)
    else:
        # A full grid is too large: the centre, then each axis alone at either end.
        _check_count(space, [2 * len(axes), len(axes)])
        centre = [axis[1] for axis in axes]
        ends = [
            [*centre[:i], x, *centre[i + 1 :]] for i, axis in enumerate(axes) for x in axis[::2]
        ]
        actions = _named_points(space, [centre, *ends])
    notices.append(
        f"search plays continuous actions at {len(actions)} fixed values, so it does not test "
        "what happens only between those"
    )
    return actions


def _check_count(space: object, sizes: Iterable[int]) -> None:
    if math.prod(sizes) > _core.MAX_ACTIONS:
        raise _TooManyError(
            f"the {kind_of(space)} action space is too large to list (the limit is "
            f"{_core.MAX_ACTIONS:,} actions): write a Game whose `actions` are those that matter"
        )


def _own_names(env: Any, values: list[object]) -> list[str] | None:
    """The names that the environment itself has for its discrete actions."""
    inner = getattr(env, "unwrapped", env)
    if inner is not env and inner.action_space != env.action_space:
        return None  # A wrapper has changed what the numbers mean.
    for attribute in ("get_action_meanings", "action_names", "actions", "Actions", "Action"):
        source = getattr(inner, attribute, None)
        if isinstance(source, enum.EnumType):
            members: list[enum.Enum] = list(source)
            by_value = {m.value: m.name for m in members if isinstance(m.value, int)}
            source = [by_value.get(value) if isinstance(value, int) else None for value in values]
        elif attribute == "get_action_meanings" and callable(source):
            source = source()
        named = isinstance(source, list | tuple) and all(isinstance(name, str) for name in source)
        if named and source and len(source) == len(set(source)) == len(values):
            return list(source)
    return None
