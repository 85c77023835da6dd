"""What playprobe has to know of an engine, to play a project that was made in it."""

import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from playprobe.errors import PlayprobeError

Actions = dict[str, list[str]]  # The inputs that each one holds down.


@dataclass(frozen=True)
class Start:
    """One private copy of a project, about to be played."""

    program: str
    folder: Path
    place: Path  # Of the project, in its version.
    adapter: Path | None
    original: Path | None  # The user's folder of the project.
    cache: Path  # Shared by all versions of the run.


class Engine(ABC):
    name: str
    kind: str  # As `init` takes it.
    sign: str  # How a user can tell that a folder is such a project.
    adapter: str  # The name of the file that may say more than can be found out.
    source_suffixes: tuple[str, ...]
    debian: str = ""  # The packages that one of GitHub's runners needs for it, if it has them.
    caches: tuple[str, ...] = ()  # Folders that the editor fills, which are part of no version.

    @abstractmethod
    def holds_project(self, folder: Path) -> bool: ...

    @abstractmethod
    def starter(self, folder: Path) -> str:
        """The text of an adapter with the actions that were found."""

    def stand_in(self, folder: Path) -> str:
        """That of one which sets only what it must, for an engine that always needs an adapter."""
        return self.starter(folder)


class ProcessEngine(Engine):
    """One that is a program of its own, and speaks docs/how-to/process-games.md through the kit."""

    programs: tuple[str, ...]
    installing: str

    def program(self, named: str | None) -> str:
        for name in [named] if named else self.programs:
            if found := shutil.which(os.path.expanduser(name)):  # noqa: PTH111  Keeps `./`.
                return str(Path(found).absolute())
        if named:
            raise PlayprobeError(f"--engine {named} is not a program: give the path of {self.name}")
        raise PlayprobeError(
            f"this project needs {self.name}, and none of {', '.join(self.programs)} is on PATH. "
            f"{self.installing}, or give its path with --engine"
        )

    def warm_up(self, start: Start) -> None:
        """Fills the cache with what would take too long for a worker's start."""

    @abstractmethod
    def command(self, start: Start) -> list[str]:
        """Readies the copy, which it may change. The command is started in the project's folder."""
