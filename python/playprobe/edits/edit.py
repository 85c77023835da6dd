"""An edit: the smallest part of an update that can be undone alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

# Line numbers by file. Files are relative to the version, as traces name them.
Lines = Mapping[str, frozenset[int]]


@dataclass(frozen=True)
class Piece:
    """One contiguous difference."""

    file: str
    line: int  # In the new version. For a removal, where it stood.
    old_line: int
    old: str  # Whole source lines. Empty if absent or binary.
    new: str


@dataclass(frozen=True)
class Edit:
    """Pieces that cannot run apart, and what is known of them without playing."""

    id: str  # Six hex digits from its tokens and place, so it survives lines moving.
    file: str
    line: int
    place: str  # "Game.step", "place.table.uses.wood"
    text: str  # One short line for people.
    pieces: tuple[Piece, ...]
    runs: Lines  # Running one of these means that play ran the code or used the value.
    old_runs: Lines  # The same in the old version.
    near: Lines  # Looser hints: readers of the table or file, and the guarding condition.
    words: tuple[str, ...]  # Names and strings of the changed statement and of `place`.
    context: tuple[str, ...]  # Names and strings of the conditions and scopes around it.
    old_numbers: tuple[float, ...]  # Only those that changed.
    new_numbers: tuple[float, ...]
    opaque: bool = False  # One edit with many effects, such as a binary or a dependency.
    is_play: bool = True  # False for docs, tests and packaging.
    commit: str = ""  # Empty if uncommitted or unknown.
