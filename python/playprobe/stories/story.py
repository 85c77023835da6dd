"""A story, as its folder defines it."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class World:
    setting: str
    tone: str
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Character:
    name: str
    role: str
    personality: str
    secret: str
    relationships: Mapping[str, str]  # By the other's id, or "player".
    markers: tuple[str, ...]


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    summary: str
    beats: tuple[str, ...]
    completion: str
    characters: tuple[str, ...]


@dataclass(frozen=True)
class Story:
    id: str
    title: str
    description: str
    world: World
    characters: Mapping[str, Character]  # By id.
    chapters: tuple[Chapter, ...]  # In the order of play.
