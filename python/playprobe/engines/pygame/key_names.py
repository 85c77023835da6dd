"""Reads the names that an adapter gives for keys and the mouse."""

import re
from typing import NamedTuple

import pygame

from playprobe.errors import PlayprobeError, did_you_mean

_BUTTONS = {"click": 1, "left click": 1, "middle click": 2, "right click": 3}
_WHEEL = {"wheel up": 1, "wheel down": -1}
_AT_A_PLACE = re.compile(r"(move|(?:left |middle |right )?click) +(\d+)(%?) *, *(\d+)\3")


class Controls(NamedTuple):
    """What a player's hands do during one action."""

    keys: tuple[int, ...] = ()
    buttons: tuple[int, ...] = ()
    pointer: tuple[int, int] | None = None
    in_percent: bool = False  # Of the window's size.
    wheel: int = 0


class KeyNames:
    """Needs pygame's display module to be initialised."""

    def __init__(self) -> None:
        constants = {name: code for name, code in vars(pygame).items() if name.startswith("K_")}
        self._codes = {name[2:].lower(): code for name, code in constants.items()}
        self._codes |= {pygame.key.name(code): code for code in constants.values()}
        self._codes |= {"enter": pygame.K_RETURN, "esc": pygame.K_ESCAPE}
        self._codes |= {"shift": pygame.K_LSHIFT, "ctrl": pygame.K_LCTRL, "alt": pygame.K_LALT}
        self._codes = {name: code for name, code in self._codes.items() if name and code}
        self._read: dict[tuple[object, ...], Controls] = {}

    def read(self, keys: object) -> Controls:
        names = tuple(keys) if isinstance(keys, list | tuple) else () if keys is None else (keys,)
        if not all(isinstance(name, str | int) for name in names):
            raise PlayprobeError(
                f'`keys` holds {keys!r}: give a name such as "space" or "click 40,30", a constant '
                "such as pygame.K_SPACE, or a list of those"
            )
        if names not in self._read:
            controls = Controls()
            for name in names:
                controls = self._add(controls, name)
            self._read[names] = controls
        return self._read[names]

    def _add(self, controls: Controls, given: object) -> Controls:
        name = str(given).lower().removeprefix("k_")
        if isinstance(given, int):
            if given in self._codes.values():
                return controls._replace(keys=(*controls.keys, given))
            raise PlayprobeError(
                f'there is no key with the code {given}: give a name such as "{given}" or "space", '
                "or a constant such as pygame.K_SPACE"
            )
        if name in self._codes:
            return controls._replace(keys=(*controls.keys, self._codes[name]))
        if place := _AT_A_PLACE.fullmatch(name):
            pointer, name = (int(place[2]), int(place[4])), place[1]
            controls = controls._replace(pointer=pointer, in_percent=bool(place[3]))
        if name in _BUTTONS:
            return controls._replace(buttons=(*controls.buttons, _BUTTONS[name]))
        if name in _WHEEL:
            return controls._replace(wheel=_WHEEL[name])
        if place:
            return controls
        near = did_you_mean(name, [*self._codes, *_BUTTONS, *_WHEEL], " (did you mean {!r}?)")
        raise PlayprobeError(
            f'there is no key {given!r}{near}: use pygame\'s names, such as "a", "space" or '
            '"left shift", or "click X,Y" for the mouse, and a list to hold several'
        )
