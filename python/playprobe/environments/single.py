"""One instance of a built-in game, as a `gymnasium.Env`."""

import operator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from playprobe.environments.batched import METADATA, Batched
from playprobe.errors import PlayprobeError

Observation = NDArray[np.uint8]


class Env(Batched, gymnasium.Env[Observation, np.int64]):
    """What it returns is the caller's to keep, as Gymnasium requires of a single environment."""

    metadata = METADATA

    def __init__(
        self,
        game: str,
        version: str | int | None = None,
        observation: str = "state",
        tracing: bool = True,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(game, version, observation, tracing, render_mode)
        self.observation_space = self._observation_space
        self.action_space = gymnasium.spaces.Discrete(len(self.keys))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._start(seed, self.np_random)
        return self._views["observations"][0].copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        views = self._views
        if not 0 <= operator.index(action) < len(self.keys):
            raise PlayprobeError(f"there is no action {action}: choose 0 to {len(self.keys) - 1}")
        views["actions"][0] = action
        self._batch.step()
        return (
            views["observations"][0].copy(),
            round(views["rewards"].item(), 1),
            views["terminated"].item(),
            views["truncated"].item(),
            self._info(),
        )

    def render(self) -> Any:
        return self._batch.frame(0) if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        # The row keeps its length, so that wrappers can stack the infos of several environments.
        views = self._views
        calls, count = views["calls"][0].copy(), views["call_counts"].item()
        calls[count:] = 0
        flags = {name: views[name].item() for name in ("overflow", "crashed", "seed")}
        return {"calls": calls, "call_counts": count, **flags}
