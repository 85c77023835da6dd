"""PPO's policy in torch, layer for layer as in models/networks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from playprobe.agents.own_network import Maker, build, stored_tensors
from playprobe.engines.python.gym_actions import list_actions
from playprobe.engines.python.gym_parts import Parts
from playprobe.policies.encoding import Pictures
from playprobe.policies.policy import Decision, Policy, encoding_of, masked

_LEAK = 0.05
_PIXEL_SCALE = 1 / 64
_MAX_DEVIATIONS = 5
_SHUTTEST, _REACH = 4, 8
_VALUE_HEADS = 2


class _Part(NamedTuple):
    before: str
    low: float
    high: float
    whole: bool
    choices: int  # Zero for an axis, which has two outputs.


class PpoPolicy(Policy):
    mean: Tensor
    scale: Tensor

    def __init__(self, stored: Mapping[str, Any], network: Maker | None) -> None:
        words = stored["columns"] if network else stored["words"]
        super().__init__(
            encoding_of(stored, words, stored["names"], stored["texts"]), stored["actions"]
        )
        self._parts = [_Part(*part) for part in stored["parts"]]
        self._after, self._units = stored["after"], stored["memory"]
        self._own_input, self._unit, self._patch = (
            stored[x] for x in ("own_input", "unit", "patch")
        )
        self.own: nn.Module | None = None
        self.convolutions = nn.ModuleList()
        self.trunk = (
            _layers(stored["trunk_layers"], stored["trunk"], len(words))
            if not network
            else nn.ModuleList()
        )
        self.head = _layers(stored["head_layers"], stored["head"], 0)
        if network:
            outputs = stored["trunk_layers"][-1][1]
            self.own = build(network, self._own_input, outputs, len(stored["trunk"]))
            for tensor, values in stored_tensors(self.own, torch.from_numpy(stored["trunk"])):
                tensor.data.copy_(values)
        elif isinstance(self.encoding, Pictures):
            self.register_buffer("mean", torch.zeros(self.encoding.shape))
            self.mean.view(-1)[: len(stored["mean_frame"])] = torch.from_numpy(stored["mean_frame"])
            for _ in range(1, stored["convolved"]):
                self.convolutions.append(_convolution(self.trunk.pop(1)))
        else:
            self.register_buffer("mean", torch.tensor([mean for _, _, mean, _ in words]))
            scales = [1 / math.sqrt(variance) if variance > 0 else 0.0 for *_, variance in words]
            self.register_buffer("scale", torch.tensor(scales))

    def forward(
        self, observation: Tensor, memory: Tensor | None = None, illegal: Tensor | None = None
    ) -> Decision:
        x = self._trunk(self._rows(observation))
        memory = x.new_zeros(x.shape[0], self._units) if memory is None else memory
        if self._units:
            x, gate, candidate = torch.split(
                x, [x.shape[1] - 2 * self._units, self._units, self._units], 1
            )
            gate = gate - _SHUTTEST / self._units * torch.arange(self._units, device=x.device)
            memory = memory + (0.5 + 0.5 * _squash(gate)) * (_REACH * _squash(candidate) - memory)
            x = _through(self.head, torch.cat([_bend(x), memory], 1))
        logits = masked(x[:, :-_VALUE_HEADS], illegal)
        return Decision(self._choose(logits, sample=False), logits, memory)

    @torch.no_grad()
    def act(
        self,
        observation: object,
        legal: Iterable[str | int] | None = None,
        *,
        player: int = 0,
        sample: bool = True,
    ) -> int | NDArray[np.float32]:
        """One step of an episode: a place in `actions`, or the number of each part."""
        row = self.encode(observation, player)[None]
        _, logits, self._memories[player] = self(
            row, self._memories.get(player), self._illegal(legal)
        )
        [action] = self._choose(logits, sample=sample).cpu()
        return action.numpy() if self._parts else int(action)

    def name(self, action: Any) -> str:
        """What a Python game's `step`, or a scenario, calls that action."""
        if not self._parts:
            return self.actions[int(action)]
        numbers = zip(self._parts, map(float, action), strict=True)
        words = (p.before + (str(round(x)) if p.whole else f"{x:g}") for p, x in numbers)
        return f"{''.join(words)}{self._after}"

    def value(self, action: Any, space: Any) -> object:
        """That action as a member of a Gymnasium action space, for its environment's `step`."""
        if self._parts:
            return Parts(space).value(self.name(action))
        return [*list_actions(SimpleNamespace(action_space=space), []).values()][int(action)]

    def legend(self) -> dict[str, Any]:
        parts = [{"low": p.low, "high": p.high, "whole": p.whole} for p in self._parts]
        return super().legend() | ({"actions": [], "parts": parts} if parts else {})

    def _examples(self, batch: int) -> dict[str, Tensor]:
        examples = {"observation": self._zeros(batch, *self.encoding.shape)}
        if self._units:
            examples["memory"] = self._zeros(batch, self._units)
        return examples | (
            {} if self._parts else {"illegal": self._zeros(batch, len(self.actions))}
        )

    def _trunk(self, x: Tensor) -> Tensor:
        if isinstance(self.encoding, Pictures):
            if self.own:
                return self.own(x)  # type: ignore[no-any-return]
            x = self.encoding.patches((x - self.mean) * _PIXEL_SCALE, self._patch)
            x = _bend(self.trunk[0](x))
            for convolution in self.convolutions:
                x = _bend(convolution(x.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)
            return _through([*self.trunk][1:], x.flatten(1))
        is_on, numbers, _ = self.encoding(x)
        if self.own:
            x = torch.where(self.encoding.is_amount, numbers, is_on)
            x = nn.functional.pad(x, (0, math.prod(self._own_input) - x.shape[1]))
            return self.own(x.reshape(-1, *self._own_input))  # type: ignore[no-any-return]
        apart = ((numbers - self.mean) * self.scale).clamp(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        has_amount = self.encoding.is_amount & (numbers != 0) & (numbers != 1)
        return _through(self.trunk, self._unit * torch.where(has_amount, apart, is_on))

    def _choose(self, logits: Tensor, *, sample: bool) -> Tensor:
        def pick(some: Tensor) -> Tensor:
            return some.softmax(1).multinomial(1)[:, 0] if sample else some.argmax(1)

        if not self._parts:
            return pick(logits)
        numbers = []
        shares = torch.split(logits, [part.choices or 2 for part in self._parts], 1)
        for (_, low, high, whole, choices), own in zip(self._parts, shares, strict=True):
            past = (
                pick(own).to(own.dtype)
                if choices
                else (own[:, 0].clamp(-1, 1) + 1) * (high - low) / 2
            )
            numbers.append((low + past).round() if whole else low + past)
        return torch.stack(numbers, 1)


def _layers(
    layers: Sequence[tuple[int, int, int]], weights: NDArray[np.float32], slots: int
) -> nn.ModuleList:
    """The first has `slots` inputs, unless that is zero."""
    made = nn.ModuleList()
    for inputs, outputs, start in layers:
        inputs = slots if slots and not made else inputs
        rows = torch.from_numpy(weights[start:][: (inputs + 1) * outputs]).view(-1, outputs)
        made.append(linear := nn.Linear(inputs, outputs, device="meta"))
        linear.bias, linear.weight = (
            nn.Parameter(rows[0].clone()),
            nn.Parameter(rows[1:].T.contiguous()),
        )
    return made


def _convolution(linear: Any) -> nn.Conv2d:
    kernels = linear.weight.detach().view(linear.out_features, 3, 3, -1).permute(0, 3, 1, 2)
    made = nn.Conv2d(kernels.shape[1], kernels.shape[0], 3, padding=1, device="meta")
    made.weight, made.bias = nn.Parameter(kernels.contiguous()), linear.bias
    return made


def _through(layers: Iterable[nn.Module], x: Tensor) -> Tensor:
    for place, layer in enumerate(layers):
        x = layer(_bend(x) if place else x)
    return x


def _bend(x: Tensor) -> Tensor:
    return nn.functional.leaky_relu(x, _LEAK)


def _squash(x: Tensor) -> Tensor:
    return x / (1 + x * x).sqrt()
