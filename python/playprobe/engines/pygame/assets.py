"""Keeps what was read from a game's files, since every episode would read it again."""

import os
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Assets(Generic[T]):
    def __init__(self, size_of: Callable[[T], int] = lambda value: 0, megabytes: int = 128) -> None:
        self._size_of = size_of
        self._room = megabytes << 20
        self._kept: dict[Hashable, T] = {}

    def load(self, file: object, read: Callable[[], T], variant: Hashable = None) -> T:
        """What `read` gave when the file was as it is now. An open file is always read."""
        if not isinstance(file, str | os.PathLike):
            return read()
        try:
            status = os.stat(file)  # noqa: PTH116
        except (OSError, ValueError):
            return read()  # The game then gets pygame's own error.
        key = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, variant)
        if key in self._kept:
            return self._kept[key]
        value = read()
        if (size := self._size_of(value)) <= self._room:
            self._room -= size
            self._kept[key] = value
        return value
