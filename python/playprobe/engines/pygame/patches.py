"""Replaces attributes of modules and classes, and puts them back."""

from collections.abc import Iterable
from typing import Any


class Patches:
    def __init__(self) -> None:
        self._originals: list[tuple[object, str, object]] = []

    def set(self, owner: object, **replacements: object) -> None:
        """Passes over a name that `owner` lacks, since releases of pygame differ."""
        for name, replacement in replacements.items():
            if hasattr(owner, name):
                self._originals.append((owner, name, getattr(owner, name)))
                setattr(owner, name, replacement)

    def take(self, owner: object, source: object, names: Iterable[str]) -> None:
        self.set(owner, **{name: getattr(source, name) for name in names})

    def undo(self) -> None:
        while self._originals:
            setattr(*self._originals.pop())


def nothing(*args: Any, **kwargs: Any) -> None:
    """Stands in for a call that has no effect on play."""
