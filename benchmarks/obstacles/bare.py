"""Plays a game without playprobe, and notices when it calls `goal`."""

import importlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

STEPS = 2000  # In an episode, as for `reach`.


class Arrived(BaseException):
    """Not an Exception, which the game might catch."""


def _arrive() -> NoReturn:
    raise Arrived


class Bare:
    def __init__(self, file: Path) -> None:
        sys.path.insert(0, str(file.parent))
        try:
            self.module: Any = importlib.import_module(file.stem)
        finally:
            sys.path.remove(str(file.parent))
        self.goal = self.module.goal
        self.game = self.module.Game()
        self.actions: list[str] = list(self.game.actions)
        self.free_text: bool = getattr(self.game, "free_text", False)

    def play(self, seed: int, moves: Iterator[int | str]) -> bool:
        """Whether the goal is called. A number picks a legal action, and text is sent as it is."""
        game, actions = self.game, self.actions
        legal = getattr(game, "legal_actions", list)
        self.module.goal = _arrive
        try:
            game.reset(seed)
            for move in moves:
                offered = legal() or actions
                if isinstance(move, int):
                    move = offered[move % len(offered)]
                elif not self.free_text and move not in offered:
                    return False
                game.step(move)
                if game.facts().get("done"):
                    return False
        except Arrived:
            return True
        finally:
            self.module.goal = self.goal
        return False

    def replays(self, seed: int, actions: Sequence[str]) -> bool:
        return self.play(seed, iter(actions))

    def solution_steps(self, seed: int) -> int:
        actions = self.module.solution(seed)
        if not actions or not self.replays(seed, actions):
            raise RuntimeError(f"the game's own solution fails on seed {seed}")
        return len(actions)
