"""The result of a command that writes to the user's own files."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Edits:
    messages: list[str]
    files: list[Path]  # Those written.
    status: int = 0
