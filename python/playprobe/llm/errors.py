"""The ways in which a call to an LLM fails."""

from playprobe.errors import PlayprobeError


class LlmError(PlayprobeError):
    """No usable reply. The job can go on without one."""

    kind = "server"


class TimedOut(LlmError):
    """One request took longer than its limit."""

    kind = "timeout"


class NotRecorded(LlmError):
    """A replay met a request that its recording cannot answer."""


class BadReply(LlmError):
    """The model answered, but not as asked."""

    kind = "bad_reply"


class OutOfTime(LlmError):
    """The caller's deadline passed, which says nothing against the server."""


class Unavailable(LlmError):
    """The server failed in a way that may pass in a moment."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # Seconds for which it asked to be left alone.


class Refused(LlmError):
    """The server will refuse every request until a setting changes."""
