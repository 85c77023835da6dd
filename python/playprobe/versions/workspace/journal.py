"""Reads what the watch noted of one version's workers, or of its build."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

ESCAPED = b"U"


class Journal:
    """Paths in the private copy are relative to it, and all others absolute."""

    def __init__(self, file: Path) -> None:
        entries: set[bytes] = set()
        with suppress(FileNotFoundError):
            entries = set(file.read_bytes().split(b"\0")[:-1])

        def paths(letter: bytes) -> list[str]:  # python/watching/journal.h has the letters.
            return sorted(os.fsdecode(each[1:]) for each in entries if each.startswith(letter))

        self.read = {_source_of(path) for path in paths(b"R")}
        self.written = set(paths(b"W"))
        self.missed = [path for path in paths(b"M") if path not in self.written]
        # Python lists each folder that it imports from, whatever else lies there.
        imported = {PurePosixPath(path).parent for path in self.read if path.endswith(".py")}
        self._listed = set(map(PurePosixPath, paths(b"L"))) - imported
        self.entered = [Path(path) for path in paths(b"E")]  # As the user's, and not the copy's.
        self.escaped = bool(paths(ESCAPED))

    def sought(self, entries: Iterable[str]) -> list[str]:
        """Those of these absent files and folders that the game looked for, and did not make."""
        missed = {
            str(up) for path in map(PurePosixPath, self.missed) for up in (path, *path.parents)
        }
        found = (each for each in entries if each in missed or self._would_list(each))
        return sorted(set(found) - self.written)

    def _would_list(self, entry: str) -> bool:
        path = PurePosixPath(entry)
        # playprobe lists the top itself, and patterns pass over hidden files.
        return "/" in entry and path.parent in self._listed and not path.name.startswith(".")


def _source_of(path: str) -> str:
    folder, found, name = path.rpartition("__pycache__/")
    return f"{folder}{name.partition('.')[0]}.py" if found and name.endswith(".pyc") else path
