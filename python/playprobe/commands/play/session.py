"""One episode of a built-in game as it is played, with all that a recording needs."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from playprobe import _core
from playprobe.formats.scenario import FactValue

Frame = NDArray[np.uint8]


@dataclass(frozen=True)
class Move:
    action: str
    lines: list[str]  # The log, and then any fault.
    changed: dict[str, FactValue]


class PlayedEpisode:
    def __init__(self, game: str, version: str, seed: int) -> None:
        self.game, self.version, self.seed = game, version, seed
        self._live = _core.LiveGame(_core.builtin_game(game, version), seed)
        self._ids = {name: number for number, name in enumerate(self._live.actions)}
        self.facts = self._live.facts()
        self.frames: list[Frame] = self._live.take_frames()  # One for each key press.
        self.moves: list[Move] = []
        self.score = 0.0

    @property
    def by_keys(self) -> bool:
        return self.game.endswith(":keys")

    @property
    def ending(self) -> str | None:
        if self._live.crash:
            return "The game crashed."
        if self.facts.get("done"):
            return "The game is over."
        return "Time is up." if self.facts.get("truncated") else None

    def legal(self) -> list[str]:
        return [name for name, number in self._ids.items() if self._live.allows(number)]

    def why_not(self, action: str) -> str | None:
        if action not in self._ids:
            near = get_close_matches(action, self._ids, n=3)
            return "there is no such action" + (f" (nearest: {', '.join(near)})" if near else "")
        if self.ending:
            return "the episode is over"
        return None if self._live.allows(self._ids[action]) else "it is not legal here"

    def play(self, action: str) -> Move:
        live, before, broken = self._live, self.facts, self._live.broken
        live.step(self._ids[action])
        self.frames += live.take_frames()
        if live.crash:
            self.moves.append(Move(action, [f"CRASH: {live.crash}"], {}))
            return self.moves[-1]
        self.facts = facts = live.facts()
        self.score += float(facts.get("reward", 0))
        names = [name for name in before | facts if name != "reward"]
        changed = {
            name: facts.get(name, 0) for name in names if facts.get(name) != before.get(name)
        }
        faults = [f"INVARIANT BROKEN: {law}" for law in live.broken if law not in broken]
        self.moves.append(Move(action, live.text.splitlines() + faults, changed))
        return self.moves[-1]
