"""The screen, which is a surface in memory, and the pictures that are loaded for it."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
import pygame

from playprobe.engines.pygame.assets import Assets
from playprobe.engines.pygame.patches import Patches, nothing
from playprobe.errors import PlayprobeError

_real_set_mode = pygame.display.set_mode
_real_init, _real_quit = pygame.display.init, pygame.display.quit
_real_load = pygame.image.load


class Window:
    def __init__(self, shown: Callable[[], None], refuse: Callable[[str], NoReturn]) -> None:
        self.closed = False
        """The game has shut pygame or its display down, and not started it again."""
        self._shown = shown
        self._refuse = refuse
        self._draws = True
        # Many loops clear the screen before they poll, so it is copied whenever the game shows it.
        self._keeps_pictures = False  # Until one is asked for.
        self._picture: pygame.Surface | None = None
        self._images = Assets[pygame.Surface](lambda image: image.get_pitch() * image.get_height())

    def reset(self, *, draw: bool) -> None:
        _real_quit()
        _real_init()
        pygame.display.set_caption("pygame window")
        self.closed = False
        self._draws = draw
        self._picture = None

    def install(self, patches: Patches) -> None:
        # Starting and stopping pygame takes longer than a hundred steps, so it is done only once.
        patches.set(pygame, init=self._open, quit=self._close, get_init=lambda: not self.closed)
        patches.set(pygame.display, init=self._open, quit=self._close, set_mode=self._set_mode)
        patches.set(pygame.display, get_init=lambda: not self.closed, get_active=lambda: True)
        patches.set(pygame.display, flip=self._show, update=self._show)
        patches.set(pygame.display, set_icon=nothing, iconify=nothing, toggle_fullscreen=lambda: 1)
        patches.set(pygame.font, quit=nothing)
        patches.set(pygame.joystick, init=nothing, quit=nothing)
        patches.set(pygame.image, load=self._load)

    def picture(self) -> np.ndarray:
        if not self._draws:
            raise PlayprobeError("the adapter sets draw = False: remove that to get pictures")
        self._keeps_pictures = True
        screen = self._picture or pygame.display.get_surface()
        if screen is None:
            raise PlayprobeError(
                "the game has not called pygame.display.set_mode, so it has no picture: define "
                "frame() in the adapter, or observe its facts"
            )
        width, height = screen.get_size()
        pixels = bytearray(pygame.image.tobytes(screen, "RGB"))
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)

    def _open(self) -> tuple[int, int]:
        self.closed = False
        return 5, 0  # How many of pygame's modules started, and how many failed.

    def _close(self) -> None:
        self.closed = True

    def _show(self, *areas: Any, **named: Any) -> None:
        if self._keeps_pictures and (screen := pygame.display.get_surface()):
            self._picture = screen.copy()
        self._shown()

    def _set_mode(
        self, size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = 0, vsync: int = 0
    ) -> pygame.Surface:
        if flags & pygame.OPENGL:
            self._refuse("the game asks for an OpenGL window: only pygame's own drawing is played")
        self.closed = False
        screen = _real_set_mode(size, 0, depth)
        screen.set_clip(None if self._draws else (0, 0, 0, 0))
        return screen

    def _load(self, file: Any, *hint: Any, **named: Any) -> pygame.Surface:
        return self._images.load(file, lambda: _real_load(file, *hint, **named)).copy()
