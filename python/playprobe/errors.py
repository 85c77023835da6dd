"""The exceptions that callers need to catch, and the hint that their messages give for a typo."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from playprobe._core import CreationError, PlayprobeError

__all__ = ["CreationError", "Interrupted", "PlayprobeError", "Unfinished", "did_you_mean"]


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
