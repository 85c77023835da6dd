"""Turns a pygame game that runs its own main loop into resets and steps. See docs/how-to/pygame.md.

Importing this package does not import pygame. That waits for the first reset.
"""

from playprobe.engines.pygame.pygame_game import PygameGame

__all__ = ["PygameGame"]
