"""Decides whether an exception is the game's crash or the adapter's mistake, and words it."""

import collections
import importlib
import inspect
import linecache
import os
import re
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

from playprobe import _core
from playprobe.errors import CreationError, PlayprobeError
from playprobe.installation import PACKAGE

_OWN_FOLDERS = tuple(f"{PACKAGE / 'engines' / name}{os.sep}" for name in ("python", "pygame"))
_PLAY = ("reset", "step", "save", "load")
_MAX_MESSAGE = 2000
_MAX_CAUSES = 3
_MAX_FRAMES = 40


class Crash(NamedTuple):
    """The words of a fault, as the core takes them."""

    signature: str
    summary: str
    detail: str


class UnusableSnapshotError(Exception):
    """A snapshot that playprobe made cannot be loaded. Neither game nor adapter is at fault."""


class _Frame(NamedTuple):
    path: str
    function: str
    line: int

    @property
    def source(self) -> str:
        return linecache.getline(self.path, self.line).strip()


class Blame:
    """Judges the exceptions of one version of one game."""

    def __init__(
        self, files: _core.GameFiles, make: Callable[[], object], folder: Path | None
    ) -> None:
        self._files = files
        self._folder = folder
        try:
            self._adapter_file: str | None = inspect.getfile(make)
        except (TypeError, OSError):
            self._adapter_file = None

    def judge(self, error: BaseException, trace: TracebackType | None, member: str) -> Crash:
        """The crash behind an exception from `member`. Raises if it is not the game's."""
        if isinstance(error, PlayprobeError):
            raise error
        if isinstance(error, KeyboardInterrupt):
            raise PlayprobeError("interrupted")
        if isinstance(error, UnusableSnapshotError):
            summary = "a snapshot could not be restored"
            return Crash(summary, summary, self._message(error.__cause__ or error))
        frames = _frames(trace)
        if member in ("Game", "reset") and isinstance(error, ModuleNotFoundError | SyntaxError):
            outside = self._adapter_file if not self._own_file(self._adapter_file) else None
            raise failed_import("the game", error.with_traceback(trace), outside)
        if isinstance(error, MemoryError):
            # Where memory runs out is chance, and there may have been none left for a traceback.
            return Crash("MemoryError", "MemoryError", self._detail(error, frames))
        own = [frame for frame in frames if self._own_name(frame)]
        only_adapter = all(frame.path == self._adapter_file for frame in own)
        if not own and member == "load":  # As when it fails in pickle, with no frame of its own.
            own = frames[-1:]
        if not own or member == "origin" or (only_adapter and member not in _PLAY):
            kind_of_error = CreationError if own and member == "Game" else PlayprobeError
            raise kind_of_error(self._adapter_message(error, frames, member))

        culprit = own[-1]
        if isinstance(error, RecursionError):
            culprit = _in_the_cycle(own)
            frames = _up_to_first_repeat(frames)
        kind, file = type(error).__name__, self._file_name(culprit)
        return Crash(
            signature=f"{kind} in {culprit.function}, {file}: {culprit.source}",
            summary=f"{kind} in {culprit.function}, {file}:{culprit.line}",
            detail=self._detail(error, frames),
        )

    def _own_name(self, frame: _Frame) -> str | None:
        return self._own_file(frame.path)

    def _own_file(self, path: str | None) -> str | None:
        return self._files.name(os.fsencode(path)) if path else None

    def _adapter_message(self, error: BaseException, frames: list[_Frame], member: str) -> str:
        adapter = [frame for frame in frames if frame.path == self._adapter_file] or frames
        called = member if member == "actions" else f"{member}()"
        place = f" at {self._file_name(adapter[-1])}:{adapter[-1].line}" if adapter else ""
        return (
            f"the adapter's {called} raised {self._message(error)}{place}, outside the game's own "
            "code; fix the adapter, or check that the version holds the game"
        )

    def _detail(self, error: BaseException, frames: list[_Frame]) -> str:
        lines = ["Traceback (most recent call last):"]
        if len(frames) > _MAX_FRAMES:
            lines.append(f"  ({len(frames) - _MAX_FRAMES} outer calls left out)")
        for frame in frames[-_MAX_FRAMES:]:
            file = self._file_name(frame)
            lines.append(f'  File "{file}", line {frame.line}, in {frame.function}')
            if frame.source:
                lines.append(f"    {frame.source}")
        lines.append(self._message(error))
        for _ in range(_MAX_CAUSES):
            cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
            if cause is None:
                break
            lines.append(f"  after {self._message(cause)}")
            error = cause
        return "\n".join(lines)

    def _file_name(self, frame: _Frame) -> str:
        return self._own_name(frame) or _short_path(frame.path)

    def _message(self, error: BaseException) -> str:
        message = _message(error)
        if self._folder is not None:
            message = message.replace(f"{self._folder.absolute()}{os.sep}", "")
        return re.sub(r" at 0x[0-9a-f]+>", ">", message)


def failed_import(what: str, error: BaseException, adapter: str | None = None) -> PlayprobeError:
    """The error to raise when importing `what` raised `error`.

    `adapter` is a file outside the version, whose own mistakes are not the game's.
    """
    machinery = ("<", importlib.__file__)
    frames = [each for each in _frames(error.__traceback__) if not each.path.startswith(machinery)]
    file, line = (frames[-1].path, frames[-1].line) if frames else ("", 0)
    if isinstance(error, SyntaxError) and error.filename:
        file, line = error.filename, error.lineno or 0
    place = f" at {_short_path(file)}:{line}" if file else ""
    if isinstance(error, ModuleNotFoundError):
        fix = "install that module, or give a version that holds it"
    elif isinstance(error, SystemExit):
        fix = 'put what runs the game under `if __name__ == "__main__":`'
    else:
        fix = "it must import cleanly before it can be played"
    kind = PlayprobeError if file == adapter else CreationError
    return kind(f"importing {what} raised {_message(error)}{place}; {fix}")


def name_assertion(error: AssertionError, trace: TracebackType | None) -> str:
    """Names the invariant behind a failed `assert`, in words that hold no values."""
    message = str(error)
    for frame, _ in traceback.walk_tb(trace):
        if message and message in frame.f_code.co_consts:
            return message
    frames = _frames(trace)
    return (frames[-1].source or frames[-1].function) if frames else message or "an assertion"


def _frames(trace: TracebackType | None) -> list[_Frame]:
    """The frames of a traceback, outermost first, without those that drive the game."""
    return [
        _Frame(frame.f_code.co_filename, _function_name(frame.f_code.co_qualname), line or 0)
        for frame, line in traceback.walk_tb(trace)
        if not frame.f_code.co_filename.startswith(_OWN_FOLDERS)
    ]


def _function_name(qualified: str) -> str:
    """The name that traces give a function."""
    name = qualified.replace(".<locals>", "")
    return re.sub(r"(\.<(listcomp|setcomp|dictcomp|genexpr)>)+$", "", name) if "<" in name else name


def _in_the_cycle(frames: list[_Frame]) -> _Frame:
    """One frame that stands for a runaway recursion, wherever the stack happened to run out."""
    counts = collections.Counter(frames)
    most = max(counts.values())
    if most == 1:
        return frames[-1]
    cycle = [frame for frame, count in counts.items() if count > max(1, most // 4)]
    return min(cycle, key=lambda frame: (frame.function, frame.source))


def _up_to_first_repeat(frames: list[_Frame]) -> list[_Frame]:
    for count, frame in enumerate(frames):
        if frame in frames[:count]:
            return frames[: count + 1]
    return frames


def _short_path(path: str) -> str:
    """A foreign file's name without the part that depends on the machine."""
    for root in ("/site-packages/", sysconfig.get_path("stdlib") + "/"):
        if root in path:
            return path.rpartition(root)[2]
    return Path(path).name


def _message(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text[:_MAX_MESSAGE]}" if text else type(error).__name__
