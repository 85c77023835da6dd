"""What the peers share: a case's game as they take it, and the clock that stops at its score."""

import time
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np

from .cases import CASES


def _game(name: str) -> gymnasium.Env:
    """Grids are given flat and one-hot, as ours reads them."""

    def flat(env: gymnasium.Env, size: int, read: Any) -> gymnasium.Env:
        space = gymnasium.spaces.Box(0, 1, (size,), np.float32)
        return gymnasium.wrappers.TransformObservation(env, read, space)

    if name == "breakout":
        from .breakout import Game

        return flat(Game(), 400, lambda grid: grid.ravel().astype(np.float32))
    env = gymnasium.make(str(CASES[name].game).removeprefix("gym:"))
    if name == "pendulum":
        return env
    codes, starts = np.eye(20, dtype=np.float32), np.array([0, 11, 17])
    return flat(env, 980, lambda seen: codes[seen["image"] + starts].sum(2).ravel())


class Race:
    """Goes on until the last `episodes` of training have the case's score, or the time is up."""

    def __init__(self, name: str, seconds: float, episodes: int) -> None:
        self.name, self.seconds, self._episodes = name, seconds, episodes
        self._returns: list[float] = []
        self._reached_after: float | None = None
        self._start = time.perf_counter()

    def game(self) -> gymnasium.Env:
        return _Scored(_game(self.name), self)

    def start(self) -> None:
        self._start = time.perf_counter()

    def spent(self) -> float:
        return time.perf_counter() - self._start

    def goes_on(self) -> bool:
        return self._reached_after is None and self.spent() < self.seconds

    def add(self, earned: float) -> None:
        self._returns.append(earned)
        last = self._returns[-self._episodes :]
        if self.goes_on() and len(last) == self._episodes and fmean(last) >= CASES[self.name].score:
            self._reached_after = self.spent()

    def result(self, steps: int) -> dict[str, Any]:
        score = fmean(self._returns[-self._episodes :] or [0])
        return {"reached_after": self._reached_after, "steps": steps, "score": score}


class _Scored(gymnasium.Wrapper):
    def __init__(self, env: gymnasium.Env, race: Race) -> None:
        super().__init__(env)
        self._race, self._earned = race, 0.0

    def step(self, action: Any) -> Any:
        _, reward, terminated, truncated, _ = stepped = self.env.step(action)
        self._earned += float(reward)
        if terminated or truncated:
            self._race.add(self._earned)
            self._earned = 0.0
        return stepped
