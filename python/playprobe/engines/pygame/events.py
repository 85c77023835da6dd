"""The event queue and its timers, in place of SDL's."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import pygame
from pygame.event import Event

from playprobe.engines.pygame.clock import FRAME_MS, Clock
from playprobe.engines.pygame.patches import Patches

Types = int | Iterable[int] | None
_real_custom_type = pygame.event.custom_type


class Events:
    def __init__(self, clock: Clock, polled: Callable[[], None], idle: Callable[[float], None]):
        """`polled` hears each time input may arrive. `idle` ends a frame of at most some ms."""
        self._clock = clock
        self._polled = polled
        self._idle = idle
        self.reset(lambda file: False)

    def reset(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self._queue: list[Event] = []
        self._unread_input = 0
        self._blocks_all = False
        self._exceptions: set[int] = set()  # Blocked, or allowed if all others are blocked.
        self._last_custom_type = pygame.NUMEVENTS - 1

    def install(self, patches: Patches) -> None:
        names = "get poll wait peek pump clear post set_blocked set_allowed get_blocked custom_type"
        patches.take(pygame.event, self, names.split())
        patches.set(pygame.time, set_timer=self.set_timer)

    def post_input(self, kind: int, **attributes: Any) -> None:
        self.post(Event(kind, **attributes, window=None))
        self._unread_input = len(self._queue)

    def post(self, event: Event) -> bool:
        if self.get_blocked(event.type):
            return False
        self._queue.append(event)
        return True

    def pump(self) -> None:
        self._polled()

    def get(self, eventtype: Types = None, pump: bool = True, exclude: Types = None) -> list[Event]:
        if pump:
            self._polled()
        self._unread_input = 0
        if eventtype is None and exclude is None:
            taken, self._queue = self._queue, []
            return taken
        listed, wanted = _as_set(eventtype if exclude is None else exclude), exclude is None
        taken = [event for event in self._queue if (event.type in listed) == wanted]
        self._queue = [event for event in self._queue if (event.type in listed) != wanted]
        return taken

    def poll(self) -> Event:
        self._polled()
        return self._take_first()

    def wait(self, timeout: int = 0) -> Event:
        # A game that draws after each event has not yet seen the whole of the action.
        if not self._unread_input:
            self._polled()
        until = self._clock.now + timeout
        while not self._queue and (timeout <= 0 or self._clock.now < until):
            self._idle(until - self._clock.now if timeout > 0 else FRAME_MS)
        return self._take_first()

    def peek(self, eventtype: Types = None, pump: bool = True) -> bool | Event:
        if pump:
            self._polled()
        if eventtype is None:
            return self._queue[0] if self._queue else Event(pygame.NOEVENT)
        listed = _as_set(eventtype)
        return any(event.type in listed for event in self._queue)

    def clear(self, eventtype: Types = None, pump: bool = True) -> None:
        # No input arrives here, or `clear()` before `wait()` would swallow an action.
        self.get(eventtype, pump=False)

    def set_blocked(self, types: Types) -> None:
        self._block(types, blocked=True)
        self.clear(types)

    def set_allowed(self, types: Types) -> None:
        self._block(types, blocked=False)

    def get_blocked(self, types: int | Iterable[int]) -> bool:
        return any((kind in self._exceptions) != self._blocks_all for kind in _as_set(types))

    def custom_type(self) -> int:
        # A library is imported once and keeps its types. The game asks again in each episode, and
        # would in the end use up the numbers, so it counts down from the top on its own.
        if not self._owns(sys._getframe(1).f_code.co_filename):
            return _real_custom_type()
        self._last_custom_type -= 1
        return self._last_custom_type

    def set_timer(self, event: int | Event, millis: int, loops: int = 0) -> None:
        kind, attributes = (event, {}) if isinstance(event, int) else (event.type, event.dict)
        self._clock.cancel_alarm(("timer", kind))

        def ring() -> None:
            self.post(Event(kind, attributes))
            if loops != 1:
                self.set_timer(event, millis, max(loops - 1, 0))

        if millis > 0:
            self._clock.set_alarm(("timer", kind), millis, ring)

    def _take_first(self) -> Event:
        self._unread_input = max(self._unread_input - 1, 0)
        return self._queue.pop(0) if self._queue else Event(pygame.NOEVENT)

    def _block(self, types: Types, *, blocked: bool) -> None:
        if types is None:
            self._blocks_all, self._exceptions = blocked, set()
        elif blocked == self._blocks_all:
            self._exceptions -= _as_set(types)
        else:
            self._exceptions |= _as_set(types)


def _as_set(types: Types) -> set[int]:
    return {types} if isinstance(types, int) else set(types or ())
