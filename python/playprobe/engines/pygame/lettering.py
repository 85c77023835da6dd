"""Notes the text that a game renders, which is as near as pygame comes to the text on screen."""

from typing import Any

import pygame
import pygame.sysfont

from playprobe.engines.pygame.patches import Patches


class Lettering:
    def __init__(self) -> None:
        self.reset(reads=False)

    def reset(self, *, reads: bool) -> None:
        self._reads = reads
        self._rendered: dict[str, None] = {}
        self._known: dict[str, None] = {}

    def install(self, patches: Patches) -> None:
        lettering = self

        class Font(pygame.font.Font):
            def render(self, text: Any, *rest: Any, **named: Any) -> pygame.Surface:
                if lettering._reads and isinstance(text, str) and text.strip():
                    lettering._rendered[text.strip()] = None
                return super().render(text, *rest, **named)

        patches.set(pygame.font, Font=Font)
        patches.set(pygame.sysfont, Font=Font)
        patches.set(pygame, Font=Font)

    def new_lines(self) -> list[str]:
        """Those that were not also rendered before this was last asked."""
        before, self._known, self._rendered = self._known, self._rendered, {}
        return [line for line in self._known if line not in before]
