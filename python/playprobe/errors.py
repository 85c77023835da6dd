"""The exceptions that callers need to catch."""

from typing import TYPE_CHECKING

from playprobe._core import CreationError, PlayprobeError

if TYPE_CHECKING:
    from playprobe.jobs.playtest import Playtest
    from playprobe.report import Report

__all__ = ["CreationError", "Interrupted", "PlayprobeError", "Unfinished"]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. The report so far has been written, and is `report`."""

    def __init__(self, report: "Report | Playtest") -> None:
        super().__init__()
        self.report = report


class Unfinished(PlayprobeError):
    """A job could not write its files, or play every scenario. What it did find is `result`."""

    def __init__(self, message: str, result: object = None) -> None:
        super().__init__(message)
        self.result = result
