"""A triple, and what every kind of extractor offers."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from playprobe.errors import PlayprobeError

TYPES = (
    "interaction",
    "task_dependency",
    "causal",
    "ui_action",
    "scene",
    "event_element",
    "action_element",
)
TextKind = Literal["logs", "tasks", "actions", "facts"]
Facts = Mapping[str, int | float | str]

_PARTS = ("head", "relation", "tail", "type")
_SHAPE = (
    "A triple is [head, relation, tail], the same with a type, or a mapping with the keys Head, "
    "Relation and Tail"
)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 200


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str
    type: str = "interaction"


@dataclass
class Extracted:
    triple: Triple
    extractor: str
    count: int
    # The line or the change of facts that first showed it.
    evidence: str
    # These replay the evidence. A triple from a task's name has no actions.
    seed: int
    actions: list[str]


class Extractor:
    name: str
    # What it reads, so that nothing else is prepared for it.
    sources: frozenset[TextKind]
    reads_changes = False

    def from_text(self, source: TextKind, text: str) -> list[Triple]:
        raise NotImplementedError

    def from_change(self, before: Facts, after: Facts) -> list[Triple]:
        raise NotImplementedError


def brief(value: object) -> str:
    return _BRIEF.repr(value)


def as_triple(value: object, place: str) -> Triple:
    """`place` opens the message if the value is no triple."""
    parts = value
    if isinstance(value, Mapping):
        named = {str(key).lower(): part for key, part in value.items()}
        is_whole = named.keys() in ({*_PARTS}, {*_PARTS[:3]})
        parts = [named[key] for key in _PARTS if key in named] if is_whole else None
    if not isinstance(parts, list | tuple) or len(parts) not in (3, 4):
        raise PlayprobeError(f"{place}: {brief(value)} is not a triple. {_SHAPE}")
    for name, part in zip(_PARTS, parts, strict=False):
        if not isinstance(part, str) or not part.strip():
            raise PlayprobeError(
                f"{place}: the {name} of {brief(value)} is {brief(part)}. Make it text, not empty"
            )
    triple = Triple(*(part.strip().encode(errors="replace").decode() for part in parts))
    if triple.type not in TYPES:
        raise PlayprobeError(
            f"{place}: unknown type {brief(triple.type)}. The types are {', '.join(TYPES)}"
        )
    return triple


def describe_change(before: Facts, after: Facts) -> str:
    return ", ".join(changes(before, after))[:500]


def changes(before: Facts, after: Facts) -> list[str]:
    """Such as "inventory.log: 0 -> 1". A fact that is absent is zero."""
    names = sorted({name for name, _ in before.items() ^ after.items()})
    return [f"{name}: {before.get(name, 0)} -> {after.get(name, 0)}" for name in names]
