"""Finds a running game's facts among its variables and their attributes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import pygame

Value = bool | int | float | str

# As in the kit's other engines. docs/how-to/projects.md gives them.
_MAX_DEPTH = 6
_MAX_ENTRIES = 200
_MAX_FACTS = 5000
_MAX_TEXT = 200
_WORKSPACE = re.compile(r"/.*/worker-\w+/")  # Each worker has folders of its own.
_RECTS = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))  # pygame-ce has two.


def reflected_facts(modules: Iterable[ModuleType], frames: Iterable[FrameType]) -> dict[str, Value]:
    own_modules = {module.__name__: module for module in modules}
    scopes = [(Path(m.__file__ or "").stem, vars(m)) for m in own_modules.values()]
    scopes += [(f.f_code.co_name, f.f_locals) for f in frames if f.f_locals is not f.f_globals]
    constants = vars(pygame)
    waiting: deque[tuple[str, Any, int]] = deque(
        (f"{scope}.{name}", value, 1)
        for scope, variables in scopes
        for name, value in sorted(variables.items())
        if not name.startswith("__") and constants.get(name, constants) is not value
    )
    facts: dict[str, Value] = {}
    seen: dict[int, Any] = {}  # Holding each keeps its id from being used again.
    while waiting and len(facts) < _MAX_FACTS:
        name, value, depth = waiting.popleft()
        if type(value).__module__ == "numpy" and hasattr(value, "ndim"):
            value = (value[:_MAX_ENTRIES] if value.ndim else value).tolist()
        if isinstance(value, Enum):
            facts[name] = value.name
        elif isinstance(value, bool | int | float):
            facts[name] = value
        elif isinstance(value, str):
            facts[name] = _WORKSPACE.sub("", value)[:_MAX_TEXT] or 0
        elif depth < _MAX_DEPTH and (isinstance(value, tuple) or id(value) not in seen):
            seen[id(value)] = value
            waiting += ((f"{name}.{k}", v, depth + 1) for k, v in _parts(value, own_modules))
    return facts


def _parts(value: Any, own_modules: Mapping[str, ModuleType]) -> Iterator[tuple[object, Any]]:
    if isinstance(value, _RECTS):
        yield from zip(("x", "y", "w", "h"), value, strict=True)
    elif isinstance(value, pygame.Vector2 | pygame.Vector3):
        yield from zip("xyz", value, strict=False)
    elif isinstance(value, list | tuple | deque | pygame.sprite.AbstractGroup):
        yield "count", len(value)
        yield from zip(range(_MAX_ENTRIES), value, strict=False)
    elif isinstance(value, set | frozenset):
        yield "count", len(value)
    elif isinstance(value, dict):
        named = ((name, v) for k, v in value.items() if (name := _name_of(k)))
        yield from sorted(named, key=lambda entry: entry[0])[:_MAX_ENTRIES]
    elif (value if isinstance(value, type) else type(value)).__module__ in own_modules:
        slots = getattr(type(value), "__slots__", ())
        attributes = {name: getattr(value, name, None) for name in slots}
        attributes |= getattr(value, "__dict__", {})
        yield from ((k, attributes[k]) for k in sorted(attributes) if not k.startswith("__"))


def _name_of(key: object) -> str:
    """Empty for one that is known only by its address."""
    if isinstance(key, tuple):
        return ",".join(names) if all(names := [*map(_name_of, key)]) else ""
    if isinstance(key, Enum):
        return key.name
    return str(key) if isinstance(key, str | int | float) else ""
