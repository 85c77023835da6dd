"""The exceptions that callers need to catch, and the phrases that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from playprobe._core import CreationError, PlayprobeError

__all__ = [
    "CreationError",
    "Interrupted",
    "PlayprobeError",
    "Unfinished",
    "did_you_mean",
    "some_of",
]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `report` is the Report or Playtest so far, which has been written."""

    def __init__(self, report: Any) -> None:
        super().__init__()
        self.report = report


class Unfinished(PlayprobeError):
    """A job could not write its files, or play every scenario. What it did find is `result`."""

    def __init__(self, message: str, result: object = None) -> None:
        super().__init__(message)
        self.result = result


def did_you_mean(word: str, known: Iterable[str], form: str = " (did you mean {}?)") -> str:
    """Empty if no known word is near."""
    return "".join(map(form.format, get_close_matches(word, list(known), n=1)))


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
