"""Makes all of a game's chance follow from the episode's seed."""

import random
from collections.abc import Callable
from typing import Any

import numpy.random
import pygame

from playprobe.engines.pygame.patches import Patches


class Chance:
    def __init__(self, in_game: Callable[[], bool]) -> None:
        self._in_game = in_game
        self._entropy = random.Random(0)  # In place of the operating system's.

    def reset(self, seed: int) -> None:
        random.seed(seed)
        numpy.random.seed(seed % 2**32)
        self._entropy.seed(~seed << 64)

    def install(self, patches: Patches) -> None:
        real_seed = random.Random.seed
        real_bits = numpy.random.bit_generator.randbits  # type: ignore[attr-defined]
        real_init = pygame.sprite.Sprite.__init__

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            unseeded = a is None and self._in_game()
            real_seed(generator, self._entropy.getrandbits(64) if unseeded else a, version)

        def bits(count: int) -> int:
            return self._entropy.getrandbits(count) if self._in_game() else int(real_bits(count))

        def init_sprite(sprite: Any, *groups: Any) -> None:
            real_init(sprite)
            if type(getattr(sprite, "_Sprite__g", None)) is set:
                sprite._Sprite__g = _OrderedSet()
            if groups:
                sprite.add(*groups)

        patches.set(random.Random, seed=seed)
        patches.set(random, seed=seed.__get__(random.getstate.__self__))  # type: ignore[attr-defined]
        patches.set(numpy.random.bit_generator, randbits=bits)
        # A group keeps its sprites in order, but a sprite keeps its groups by memory address.
        patches.set(pygame.sprite.Sprite, __init__=init_sprite)


class _OrderedSet(dict[object, None]):
    add = dict.setdefault
    remove = dict.pop
