"""Presents a Gymnasium environment as a game with `actions`, `reset`, `step` and `facts`."""

import copy
import inspect
from collections.abc import Iterable
from typing import Any

from playprobe.engines.python.gym_actions import legal_among, list_actions, without_mask
from playprobe.engines.python.gym_parts import Parts, kind_of
from playprobe.engines.python.observations import picture_in
from playprobe.errors import PlayprobeError


def is_environment(game: object) -> bool:
    return all(hasattr(game, member) for member in ("action_space", "reset", "step"))


class GymGame:
    """Also takes environments of the old `gym` interface."""

    def __init__(self, env: Any, notices: Iterable[str] = ()) -> None:
        self.notices = list(notices)
        # Snapshots leave out `actions`, so the values that go with the names are kept there too.
        self.actions = list_actions(env, self.notices)
        self.spelling = None if kind_of(env.action_space) == "Discrete" else Parts(env.action_space)
        self._env = env
        parameters = inspect.signature(env.reset).parameters.values()
        self._takes_seed = any(p.name == "seed" or p.kind is p.VAR_KEYWORD for p in parameters)
        self._facts: dict[str, object] = {}
        self._mask: object = None
        self._observation: object = None

    def reset(self, seed: int) -> None:
        if self._takes_seed:
            result = self._env.reset(seed=seed)
        else:
            if hasattr(self._env, "seed"):
                self._env.seed(seed)
            result = self._env.reset()
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        observation, info = result if has_info else (result, {})
        self._show(observation, 0, False, False, info)

    def step(self, action: str) -> None:
        if (value := self.actions.get(action)) is None:
            assert self.spelling
            value = self.spelling.value(action)
        elif not isinstance(value, int):
            value = copy.deepcopy(value)  # An environment may clip an array in place.
        result = self._env.step(value)
        if not isinstance(result, tuple | list) or len(result) not in (4, 5):
            raise PlayprobeError(
                "the environment's step() must return (observation, reward, terminated, truncated, "
                "info)"
            )
        if len(result) == 4:
            observation, reward, over, info = result
            truncated = bool(info and info.get("TimeLimit.truncated"))
            result = (observation, reward, over and not truncated, truncated, info)
        self._show(*result)

    def facts(self) -> dict[str, object]:
        return self._facts

    def few_facts(self) -> dict[str, object]:
        return self._facts | {"obs": None, "info": None}

    def observation(self) -> object:
        return self._observation

    def frame(self) -> object:
        if (picture := picture_in(self._observation)) is not None:
            return picture
        if "rgb_array" not in getattr(self._env, "metadata", {}).get("render_modes", ()):
            raise PlayprobeError("the environment cannot render as rgb_array: observe its state")
        self._env.unwrapped.render_mode = "rgb_array"
        return self._env.render()

    def legal_actions(self) -> list[str] | None:
        if self._mask is None:
            return None
        return legal_among(self.actions, self._env.action_space, self._mask)

    def _show(
        self, observation: object, reward: Any, done: object, truncated: object, info: object
    ) -> None:
        self._observation = observation
        (observation, own), (info, mask) = without_mask(observation), without_mask(info)
        self._mask = own if mask is None else mask
        self._facts = {
            "reward": reward.item() if getattr(reward, "size", None) == 1 else reward,
            "done": bool(done),
            "truncated": bool(truncated),
            "obs": observation,
            "info": info or {},
        }
