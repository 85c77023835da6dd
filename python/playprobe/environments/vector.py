"""Many instances of a built-in game, on the CPU or a GPU, as a `gymnasium.vector.VectorEnv`."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from playprobe import _core
from playprobe.environments.batched import METADATA, Batched
from playprobe.errors import PlayprobeError
from playprobe.options.limits import usable_cores

_DLPACK_CUDA = 2
_DLPACK_DEFAULT_STREAM = 1
_RESULTS = ("observations", "rewards", "terminated", "truncated")
_INFO = ("calls", "call_counts", "overflow", "crashed", "seed")
_MODES = {
    name: mode
    for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)
    for name in (mode, mode.value)
}
_LEAST_PER_THREAD = 256  # With fewer instances, waking a thread costs more than it saves.


class VectorEnv(Batched, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """NumPy results are the caller's to keep. Others are views, which the next step overwrites."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        version: str | int | None = None,
        observation: str = "state",
        tracing: bool = True,
        render_mode: str | None = None,
        device: str = "cpu",
        threads: int | None = None,
        arrays: Callable[[_core.BatchBuffer], Any] | None = None,
        copy: bool | None = None,
        max_episode_steps: int | None = None,
        stagger: bool = False,
        stream: Any = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if autoreset_mode not in _MODES:
            raise PlayprobeError(
                f"autoreset_mode must be NextStep or SameStep, not {autoreset_mode!r}"
            )
        self.metadata = self.metadata | {"autoreset_mode": _MODES[autoreset_mode]}
        self._arrays = arrays
        if threads is None and isinstance(num_envs, int):
            threads = max(1, min(usable_cores(), num_envs // _LEAST_PER_THREAD))
        threads = 1 if threads is None else threads
        super().__init__(
            game,
            version,
            observation,
            tracing,
            render_mode,
            num_envs,
            threads,
            device,
            max_episode_steps,
            stagger,
            stream,
            _MODES[autoreset_mode] is AutoresetMode.SAME_STEP,
        )
        if copy and arrays:
            raise PlayprobeError("`copy` gives NumPy arrays, so it cannot go with `arrays`")
        self.num_envs = num_envs
        self.single_observation_space = self._observation_space
        self.single_action_space = gymnasium.spaces.Discrete(len(self.keys))
        self._copy = (arrays is None and self.device == "cpu") if copy is None else copy
        # Gymnasium's way to say that every instance has this key.
        self._masks = dict.fromkeys((f"_{name}" for name in _INFO), np.ones(num_envs, bool))

    @property
    def actions(self) -> Any:
        """Write here and call `step(None)`, and not even the actions are copied."""
        return self._views["actions"]

    @actions.setter
    def actions(self, actions: Any) -> None:
        self._views["actions"][...] = actions

    # These hold bounds for every instance, which for a large batch is gigabytes.
    @cached_property
    def observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if isinstance(seed, list | tuple) or "reset_mask" in (options or {}):
            raise PlayprobeError("a batch is reset whole, from one seed: instance i gets seed + i")
        super().reset(seed=seed)
        self._start(seed, self.np_random)
        results = self._results()
        return results[0], results[-1]

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if actions is None:
            self._batch.step()
        else:
            self._batch.step(_as_dlpack(actions, self._stream_handle))
        return self._results()

    def finish(self) -> None:
        """Waits for the steps queued on a GPU."""
        self._batch.finish()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self._batch.frame, range(self.num_envs))) if self.render_mode else None

    def _view(self, buffer: _core.BatchBuffer) -> Any:
        if self._arrays:
            return self._arrays(buffer)
        return buffer.numpy() if self.device == "cpu" else buffer

    def _results(self) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        out, masks = self._views, self._masks
        if self._copy:
            out = {name: np.array(buffer.numpy()) for name, buffer in self._buffers.items()}
            masks = {name: mask.copy() for name, mask in masks.items()}
        info = {name: out[name] for name in _INFO} | masks
        if self._same_step and (not self._copy or out["ended"].any()):
            ended = out["ended"]
            final = info | dict.fromkeys(masks, ended) | {"seed": out["final_seed"]}
            info |= {"final_obs": out["final_observations"], "_final_obs": ended}
            info |= {"final_info": final, "_final_info": ended}
        return out["observations"], out["rewards"], out["terminated"], out["truncated"], info


def _as_dlpack(actions: Any, stream: int) -> Any:
    if hasattr(actions, "__dlpack_device__") and actions.__dlpack_device__()[0] == _DLPACK_CUDA:
        # Its maker then orders its work before the step.
        return actions.__dlpack__(stream=stream or _DLPACK_DEFAULT_STREAM)
    array = np.asarray(actions)
    if array.dtype.kind not in "iu":
        raise PlayprobeError(f"actions must be integers, not {array.dtype.name}")
    return np.require(array, np.int32 if array.itemsize < 4 else None, ["C", "W"]).__dlpack__()
