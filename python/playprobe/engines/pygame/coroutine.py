"""Runs a function on a stack of its own, so that it can be paused at any depth.

It is a greenlet and not a thread, because only the calling thread is traced, and a switch costs a
microsecond.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from greenlet import GreenletExit, getcurrent, greenlet

from playprobe import _core

# A loop with a bare `except:` goes on whatever is thrown into it.
_MAX_THROWS = 20
# Those that would not end. Freeing one would only run it again.
_stuck: list[greenlet] = []


class Coroutine:
    def __init__(self, function: Callable[[], None]) -> None:
        self.stack: list[FrameType] = []
        """Its frames at the last pause, outermost first. They keep their locals once it ends."""
        self._greenlet = greenlet(function)
        self._error: BaseException | None = None

    @property
    def is_current(self) -> bool:
        return getcurrent() is self._greenlet

    @property
    def finished(self) -> bool:
        return bool(self._greenlet.dead)

    def resume(self) -> None:
        """Returns at the next pause or at the end, and raises what the function raises."""
        self._greenlet.parent = getcurrent()
        self._greenlet.switch()
        if self._error is not None:
            error, self._error = self._error, None
            raise error

    def pause(self) -> None:
        stack = []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            stack.append(frame)
            frame = frame.f_back
        self.stack = stack[::-1]
        _core.suspend_stack()
        self._greenlet.parent.switch()
        _core.resume_stack()

    def halt(self, error: BaseException | None = None) -> NoReturn:
        """Pauses for good. `resume` raises the error, which the function thus cannot catch."""
        self._error = error
        while True:
            self.pause()

    def abandon(self) -> None:
        """Unwinds the stack. What the function raises on the way is nobody's concern."""
        for _ in range(_MAX_THROWS):
            if not self._greenlet:
                break
            self._greenlet.parent = getcurrent()
            with suppress(Exception, SystemExit):
                self._greenlet.throw(GreenletExit)
        if self._greenlet:
            _stuck.append(self._greenlet)
