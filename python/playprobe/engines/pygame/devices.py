"""The keyboard and the mouse: their state, and the events that a change of it sends."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pygame

from playprobe.engines.pygame.clock import Clock
from playprobe.engines.pygame.events import Events
from playprobe.engines.pygame.key_names import Controls
from playprobe.engines.pygame.patches import Patches, nothing

_SCANCODES = 512
_MODIFIERS = {
    getattr(pygame, f"K_{side}{name}"): getattr(pygame, f"KMOD_{side}{name}")
    for side in "LR"
    for name in ("SHIFT", "CTRL", "ALT", "META")
}
_CONTROL_CHARACTERS = "\b\t\r\x1b\x7f"
_SHIFTED = str.maketrans("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?')


class Keyboard:
    def __init__(self, events: Events, clock: Clock) -> None:
        self._events = events
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self._held: tuple[int, ...] = ()
        self._repeat = (0, 0)
        self._sends_text = True

    def install(self, patches: Patches) -> None:
        names = "get_pressed get_mods set_repeat get_repeat start_text_input stop_text_input"
        patches.take(pygame.key, self, names.split())
        patches.set(pygame.key, get_focused=lambda: True)
        patches.set(pygame.joystick, get_count=lambda: 0)  # One may be plugged into this computer.

    def hold(self, keys: tuple[int, ...]) -> None:
        for key in self._held[::-1]:
            if key not in keys:
                self._held = tuple(other for other in self._held if other != key)
                self._clock.cancel_alarm(("repeat", key))
                self._send(pygame.KEYUP, key)
        for key in keys:
            if key not in self._held:
                self._held += (key,)
                self._press(key, self._repeat[0])

    def get_pressed(self) -> Sequence[bool]:
        return _pressed(self._held)

    def get_mods(self) -> int:
        return sum(_MODIFIERS.get(key, 0) for key in self._held)

    def set_repeat(self, delay: int = 0, interval: int = 0) -> None:
        self._repeat = (delay, interval or delay)

    def get_repeat(self) -> tuple[int, int]:
        return self._repeat

    def start_text_input(self) -> None:
        self._sends_text = True

    def stop_text_input(self) -> None:
        self._sends_text = False

    def _press(self, key: int, repeat_after: int) -> None:
        text = self._send(pygame.KEYDOWN, key)
        if self._sends_text and text and text not in _CONTROL_CHARACTERS:
            self._events.post_input(pygame.TEXTINPUT, text=text)
        if repeat_after:
            self._clock.set_alarm(
                ("repeat", key), repeat_after, lambda: self._press(key, self._repeat[1])
            )

    def _send(self, kind: int, key: int) -> str:
        mods = self.get_mods()
        text = chr(key) if key < 128 else ""
        if mods & pygame.KMOD_SHIFT:
            text = text.upper().translate(_SHIFTED)
        self._events.post_input(kind, unicode=text, key=key, mod=mods, scancode=_scancode(key))
        return text


class Mouse:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.reset()

    def reset(self) -> None:
        self._position = self._last_asked = (0, 0)
        self._held: tuple[int, ...] = ()

    def install(self, patches: Patches) -> None:
        patches.take(pygame.mouse, self, ["get_pos", "get_pressed", "get_rel", "set_pos"])
        # SDL's dummy driver refuses cursors.
        patches.set(pygame.mouse, get_focused=lambda: True, set_cursor=nothing)
        patches.set(pygame.mouse, set_system_cursor=nothing)

    def hold(self, controls: Controls) -> None:
        # A button that stays down while the pointer moves is a drag.
        for button in self._held:
            if button not in controls.buttons:
                self._send(pygame.MOUSEBUTTONUP, button)
        self._held = tuple(button for button in self._held if button in controls.buttons)
        if controls.pointer is not None:
            (x, y), screen = controls.pointer, pygame.display.get_surface()
            if controls.in_percent and screen:
                x, y = x * screen.get_width() // 100, y * screen.get_height() // 100
            self.set_pos(x, y)
        for button in controls.buttons:
            if button not in self._held:
                self._held += (button,)
                self._send(pygame.MOUSEBUTTONDOWN, button)
        if turn := controls.wheel:
            amounts = {"x": 0, "y": turn, "precise_x": 0.0, "precise_y": float(turn)}
            self._events.post_input(pygame.MOUSEWHEEL, flipped=False, touch=False, **amounts)
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._send(kind, pygame.BUTTON_WHEELUP if turn > 0 else pygame.BUTTON_WHEELDOWN)

    def get_pos(self) -> tuple[int, int]:
        return self._position

    def get_pressed(self, num_buttons: int = 3) -> tuple[bool, ...]:
        return tuple(button in self._held for button in range(1, num_buttons + 1))

    def get_rel(self) -> tuple[int, int]:
        (x, y), self._last_asked = self._last_asked, self._position
        return self._position[0] - x, self._position[1] - y

    def set_pos(self, *position: Any) -> None:
        x, y = map(int, position[0] if len(position) == 1 else position)
        moved = (x - self._position[0], y - self._position[1])
        if moved != (0, 0):
            self._position = (x, y)
            self._events.post_input(
                pygame.MOUSEMOTION, pos=(x, y), rel=moved, buttons=self.get_pressed(), touch=False
            )

    def _send(self, kind: int, button: int) -> None:
        self._events.post_input(kind, pos=self._position, button=button, touch=False)


@cache
def _scancode(key: int) -> int:
    # The wrapper looks a key up by its scancode, so one that holds its own indices tells them.
    return int(pygame.key.ScancodeWrapper(range(_SCANCODES))[key])  # type: ignore[arg-type]


@cache
def _pressed(keys: tuple[int, ...]) -> Sequence[bool]:
    down = set(map(_scancode, keys)) - {0}
    return pygame.key.ScancodeWrapper(code in down for code in range(_SCANCODES))
