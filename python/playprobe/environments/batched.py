"""What the single and the vector environment share: a batch, its spaces, and names for calls."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.options.builtin import choose_device, latest_clean

METADATA = {"render_modes": ["rgb_array"], "render_fps": 12}
_DEPTH_BITS = 63
_SEEDS = 2**32


def _check(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in choices:
        raise PlayprobeError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def _count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or not 0 < int(value) < _SEEDS:
        raise PlayprobeError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)


def _handle_of(stream: Any) -> int:
    if not hasattr(stream, "__cuda_stream__"):
        raise PlayprobeError(f"stream must be one such as torch.cuda.Stream(), not {stream!r}")
    return int(stream.__cuda_stream__()[1])


class Batched:
    def __init__(
        self,
        game: str,
        version: str | int | None,
        observation: str,
        tracing: bool,
        render_mode: str | None,
        size: int = 1,
        threads: int = 1,
        device: str = "cpu",
        max_episode_steps: int | None = None,
        stagger: bool = False,
        stream: Any = None,
        same_step: bool = False,
    ) -> None:
        if stagger and max_episode_steps is None:
            raise PlayprobeError("`stagger` cuts episodes up to max_episode_steps: give that too")
        _check("observation", observation, ("state", "frames"))
        _check("render_mode", render_mode, (None, *METADATA["render_modes"]))  # type: ignore[misc]
        name = f"{game}:keys"
        self.version = latest_clean(name) if version is None else str(version)
        self.device = choose_device(device)
        if stream is not None and self.device != "cuda":
            raise PlayprobeError("`stream` is for a GPU: give device='cuda' too, or leave it out")
        self._stream = stream  # Kept alive.
        self._stream_handle = 0 if stream is None else _handle_of(stream)
        self._same_step = same_step
        self._settings = (
            name,
            self.version,
            _count("num_envs", size),
            _count("threads", threads),
            tracing,
            observation == "frames",
            self.device == "cuda",
            _count(
                "max_episode_steps", _SEEDS - 1 if max_episode_steps is None else max_episode_steps
            ),
            stagger,
        )
        self._open()
        self._observation_space = spaces.Box(
            0, 255, self._buffers["observations"].shape[1:], np.uint8
        )
        self.render_mode = render_mode
        #: The name of each action.
        self.keys = tuple(_core.LiveGame(_core.builtin_game(name, self.version), 0).actions)
        #: The name of every traced function, by `call & ~63`.
        self.functions = _core.builtin_functions(game)

    def __getstate__(self) -> tuple[dict[str, Any], tuple[int | None, list[bytes]]]:
        """A stream cannot travel, so a copy works on CUDA's default one."""
        lent = ("_batch", "_buffers", "_views")
        own = {name: value for name, value in vars(self).items() if name not in lent}
        return own | {"_stream": None, "_stream_handle": 0}, self._batch.state()

    def __setstate__(self, state: tuple[dict[str, Any], tuple[int | None, list[bytes]]]) -> None:
        vars(self).update(state[0])
        self._open()
        self._batch.restore(*state[1])

    def _open(self) -> None:
        self._batch = _core.Batch(*self._settings, self._stream_handle, self._same_step)
        self._buffers = buffers = self._batch.buffers()
        for kind in ("", "final_"):
            if f"{kind}frames" in buffers:
                buffers[f"{kind}observations"] = buffers.pop(f"{kind}frames")
        self._views = {name: self._view(buffer) for name, buffer in buffers.items()}

    def _view(self, buffer: _core.BatchBuffer) -> Any:
        return buffer.numpy()

    def stacks(self, calls: Iterable[Any]) -> list[tuple[str, ...]]:
        """The call stack, outermost function first, of each of one step's calls."""
        stacks: list[tuple[str, ...]] = []
        stack: tuple[str, ...] = ()
        for call in map(int, calls):
            stack = (*stack[: call & _DEPTH_BITS], self.functions[call & ~_DEPTH_BITS])
            stacks.append(stack)
        return stacks

    def _start(self, seed: int | None, random: np.random.Generator) -> None:
        self._batch.reset(int(random.integers(_SEEDS)) if seed is None else seed % _SEEDS)
