"""A user's own torch module as PPO's trunk. python/learning/own_engine.cc calls `Trunk`."""

import copy
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from playprobe.engines.python.importing import unpickle
from playprobe.errors import PlayprobeError

Maker = Callable[..., Any]  # A module, or what makes one from the shape of an observation.

_OUTPUT_GAIN = 0.01  # So that a new policy chooses evenly.


def build(maker: Maker, shape: Sequence[int], outputs: int, stored: int) -> nn.Sequential:
    """The user's module, then a layer from its features to the outputs. `stored` is how many
    weights a model has for it, or zero."""
    with _blamed(shape):
        module = copy.deepcopy(maker) if isinstance(maker, nn.Module) else maker(tuple(shape))
        # PPO compares a step's chance now with that in play, so both must come from one function.
        whole = nn.Sequential(module, nn.Flatten(), nn.LazyLinear(outputs)).float().cpu().eval()
        whole(torch.zeros(2, *shape))
    if stored not in (0, size := sum(tensor.numel() for tensor in _tensors(whole))):
        raise PlayprobeError(
            f"the model has {stored:,} weights, and this network needs {size:,}: give the one that "
            "it was trained with"
        )
    return whole


def stored_tensors(module: nn.Module, flat: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Each of the module's tensors, with its share of `flat`."""
    tensors = _tensors(module)
    for tensor, share in zip(tensors, torch.split(flat, [t.numel() for t in tensors]), strict=True):
        yield tensor, share.view_as(tensor)


class Trunk:
    def __init__(
        self, file: str, shape: list[int], outputs: int, remembers: bool, seed: int, stored: int
    ) -> None:
        path = Path(file)
        sys.path += [
            x for x in path.with_suffix(".path").read_text().splitlines() if x not in sys.path
        ]
        torch.manual_seed(seed)
        self._shape = shape
        self._module = build(unpickle(path, "the network"), shape, outputs, stored)
        for tensor in self._module[-1].parameters():
            tensor.data *= 1 if remembers else _OUTPUT_GAIN
        self._gradients = self._outputs = torch.empty(0)

    def first_weights(self) -> bytes:
        return torch.cat([t.detach().flatten() for t in _tensors(self._module)]).numpy().tobytes()

    def attach(self, weights: memoryview, gradients: memoryview | None) -> None:
        for tensor, share in stored_tensors(self._module, _floats(weights)):
            tensor.data = share
        if gradients is not None:
            self._gradients = _floats(gradients)
            for tensor, share in stored_tensors(self._module, self._gradients):
                tensor.grad = share if tensor.requires_grad else None

    def forward(self, inputs: memoryview, outputs: memoryview, for_backward: bool) -> None:
        with _blamed(self._shape), torch.set_grad_enabled(for_backward):
            self._outputs = self._module(_floats(inputs).view(-1, *self._shape))
        _floats(outputs).copy_(self._outputs.detach().flatten())

    def backward(self, output_gradients: memoryview) -> None:
        self._gradients.zero_()
        with _blamed(self._shape):
            torch.autograd.backward(self._outputs, _floats(output_gradients).view_as(self._outputs))


def _tensors(module: nn.Module) -> list[Tensor]:
    return [t for t in (*module.parameters(), *module.buffers()) if t.is_floating_point()]


def _floats(memory: memoryview) -> Tensor:
    return torch.frombuffer(memory, dtype=torch.float32)


@contextmanager
def _blamed(shape: Sequence[int]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        lines = traceback.format_exception(error)[1:]
        own = [line for line in lines if __file__ not in line and "/torch/" not in line]
        raise PlayprobeError(
            f"the network failed on observations of shape {tuple(shape)}; it has to turn a batch "
            f"of those into a batch of features:\n{''.join(own)}"
        ) from None
