"""The one exception that callers need to catch."""

from playprobe._core import PlayprobeError

__all__ = ["PlayprobeError"]
