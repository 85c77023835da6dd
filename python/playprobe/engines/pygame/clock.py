"""Virtual time, which passes only when the game waits or a frame ends."""

import math
import selectors
import sys
import time
from collections.abc import Callable, Hashable
from types import FrameType
from typing import Any

import pygame

from playprobe.engines.pygame.patches import Patches

FRAME_MS = 16
"""The length of a frame in which the game did not wait."""
# A game that reads the clock this often while no time passes is waiting for it to move.
_READS_OF_A_BUSY_WAIT = 5000
_EPOCH_SECONDS = 1_700_000_000
_UPTIME_SECONDS = 1000


class Clock:
    def __init__(
        self, waited: Callable[[], None], is_the_games: Callable[[FrameType], bool]
    ) -> None:
        """`is_the_games` says whether a caller is to get virtual time."""
        self._waited = waited
        self._is_the_games = is_the_games
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.now: float = 0
        """Milliseconds since the episode began."""
        self._frame_began: float = 0
        self._reads = 0
        self._alarms: dict[Hashable, tuple[float, Callable[[], None]]] = {}
        # A game that seeds itself from the date then differs from seed to seed.
        self._epoch = _EPOCH_SECONDS + seed % 100_000_000

    def read(self) -> float:
        self._reads += 1
        if self._reads > _READS_OF_A_BUSY_WAIT:
            self._advance(self.now + 1)
        return self.now

    def wait(self, milliseconds: float) -> int:
        self._reads = 0
        self._advance(self.now + max(milliseconds, 0))
        self._waited()
        return int(max(milliseconds, 0))

    def end_frame(self, at_most: float = FRAME_MS) -> None:
        if self.now == self._frame_began:
            self._advance(self.now + min(at_most, FRAME_MS))
        self._frame_began = self.now
        self._reads = 0

    def set_alarm(self, key: Hashable, delay: float, ring: Callable[[], None]) -> None:
        self._alarms[key] = (self.now + max(delay, 1), ring)

    def cancel_alarm(self, key: Hashable) -> float | None:
        """Returns how long it had left."""
        alarm = self._alarms.pop(key, None)
        return None if alarm is None else alarm[0] - self.now

    def install(self, patches: Patches) -> None:
        clock = self

        class GameClock(_GameClock):
            _clock = clock

        def get_ticks() -> int:
            return int(self.read())

        patches.set(pygame.time, Clock=GameClock, get_ticks=get_ticks)
        patches.set(pygame.time, wait=self.wait, delay=self.wait)
        patches.set(pygame, Clock=GameClock)
        patches.set(pygame.sprite, get_ticks=get_ticks)

        self._take_over(patches, "sleep", lambda seconds: self.wait(seconds * 1000) and None)
        for name in ("time", "monotonic", "perf_counter", "process_time"):

            def seconds(is_date: bool = name == "time") -> float:
                return (self._epoch if is_date else _UPTIME_SECONDS) + self.read() / 1000

            self._take_over(patches, name, seconds)
            self._take_over(patches, f"{name}_ns", lambda read=seconds: round(read() * 1e3) * 10**6)

        real_select = selectors.DefaultSelector.select

        def select(selector: Any, timeout: float | None = None) -> Any:
            """This is where `asyncio.sleep` waits."""
            if timeout and timeout > 0 and self._is_the_games(sys._getframe(1)):
                self.wait(math.ceil(timeout * 1000))
                timeout = 0
            return real_select(selector, timeout)

        patches.set(selectors.DefaultSelector, select=select)

    def _take_over(self, patches: Patches, name: str, virtual: Callable[..., object]) -> None:
        patches.set(time, **{name: _Either(virtual, getattr(time, name), self._is_the_games)})

    def _advance(self, until: float) -> None:
        while self._alarms:
            key = min(self._alarms, key=lambda each: self._alarms[each][0])
            if self._alarms[key][0] > until:
                break
            self.now, ring = self._alarms.pop(key)
            ring()
        self.now = until


class _Either:
    """A function of `time`, virtual for the game alone. Like a built-in, it binds no `self`."""

    def __init__(
        self,
        virtual: Callable[..., object],
        real: Callable[..., object],
        is_the_games: Callable[[FrameType], bool],
    ) -> None:
        self._virtual, self._real, self._is_the_games = virtual, real, is_the_games

    def __call__(self, *args: Any) -> object:
        return (self._virtual if self._is_the_games(sys._getframe(1)) else self._real)(*args)


class _GameClock:
    """Stands in for `pygame.time.Clock`."""

    _clock: Clock

    def __init__(self) -> None:
        self._last_tick = int(self._clock.now)
        self._time = self._rawtime = 0

    def tick(self, framerate: float = 0) -> int:
        self._rawtime = int(self._clock.now) - self._last_tick
        # Rounded down, as pygame does: 60 frames a second are 16 ms each.
        self._clock.wait(int(1000 / framerate) - self._rawtime if framerate else 0)
        now = int(self._clock.now)
        self._time, self._last_tick = now - self._last_tick, now
        return self._time

    tick_busy_loop = tick

    def get_time(self) -> int:
        return self._time

    def get_rawtime(self) -> int:
        return self._rawtime

    def get_fps(self) -> float:
        return 1000 / self._time if self._time else 0.0
