"""CA2's policy in torch, layer for layer as in models/goals."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.policies.encoding import Pictures
from playprobe.policies.policy import Decision, Policy, encoding_of, masked

_HEADS, _MAX_CALLS, _MAX_DEPTH, _CALL_WIDTH, _PATCH = 4, 64, 32, 32, 8
_CALL_TABLES = ("callees", "callers", "depths", "places")


class Ca2Policy(Policy):
    """A goal, a last action or a function is given as its place plus one, with 0 for none."""

    def __init__(self, stored: Mapping[str, Any], names: Iterable[str]) -> None:
        super().__init__(encoding_of(stored, stored["words"], names, ()), stored["actions"])
        self.functions: list[str] = stored["functions"]
        self._width, self._layers, self._context = (
            stored[x] for x in ("width", "layers", "context")
        )
        self._attends, self._stack, self._pace = (
            stored[x] for x in ("transformer", "stack", "pace")
        )
        weights = {name: torch.from_numpy(values) for name, values in stored["weights"].items()}
        self.weights = nn.ParameterDict()
        for name, values in weights.items():
            if f"{name} bias" in weights:
                values = values.view(len(weights[f"{name} bias"]), -1)
            elif not name.endswith(" bias"):
                values = values.view(-1, _CALL_WIDTH if name in _CALL_TABLES else self._width)
            values = values[: len(stored["words"])] if name == "features" else values
            self.weights[name.replace(" ", "_") + "_"] = nn.Parameter(values.clone())
        self._goal, self._last_action = "", 0

    def forward(
        self,
        observation: Tensor,
        goal: Tensor,
        last_action: Tensor,
        calls: Tensor | None = None,
        memory: Tensor | None = None,
        illegal: Tensor | None = None,
    ) -> Decision:
        """`calls` has 64 rows of function, caller and depth. Those that are not used hold -1."""
        x = _normalized(self._see(self._rows(observation)))
        if self._stack != "none":
            x = x + self._read_stack(calls if self._stack == "trace" else None, x)
        x = x + x * self._table("goal gates")[goal] + self._table("goals")[goal]
        x = self._residual("step", x + self._table("last actions")[last_action])
        memory = self._zeros(x.shape[0], *self._memory_shape()) if memory is None else memory
        if self._attends:
            x, memory = self._attend(x, memory)
        for layer in range(0 if self._attends else self._layers):
            x = self._residual(f"layer {layer}", x)
        logits = self._linear("actions", _normalized(x))[:, 1 : len(self.actions) + 1]
        logits = masked(logits, illegal)
        return Decision(logits.argmax(1), logits, memory)

    @torch.no_grad()
    def act(
        self,
        observation: object,
        goal: str,
        stacks: Iterable[Sequence[str]] = (),
        legal: Iterable[str | int] | None = None,
        *,
        sample: bool = True,
    ) -> int:
        """A place in `actions`. `stacks` are those that the last step entered, outermost first."""
        if not (row := self._row(goal)):
            hint = did_you_mean(goal, self.functions)
            raise PlayprobeError(f"the policy has never met {goal}{hint}: see its `functions`")
        calls = [
            [self._row(stack[-1]), self._row(stack[-2]) if stack[1:] else 0, len(stack) - 1]
            for stack in dict.fromkeys(map(tuple, stacks))
        ]
        calls = (calls + [[-1] * 3] * _MAX_CALLS)[:_MAX_CALLS]
        seen = self.encode(observation)[None]
        numbers = (torch.tensor([x], device=seen.device) for x in (row, self._last_action, calls))
        memory = self._memories.get(0) if goal == self._goal else None
        action, logits, self._memories[0] = self(seen, *numbers, memory, self._illegal(legal))
        chosen = int(logits.softmax(1).multinomial(1) if sample else action)
        self._goal, self._last_action = goal, chosen + 1
        return chosen

    def name(self, action: Any) -> str:
        return self.actions[int(action)]

    def reset(self) -> None:
        super().reset()
        self._last_action = 0

    def legend(self) -> dict[str, Any]:
        return super().legend() | {"functions": self.functions}

    def _examples(self, batch: int) -> dict[str, Tensor]:
        examples = {"observation": self._zeros(batch, *self.encoding.shape)}
        examples |= {name: self._zeros(batch).long() for name in ("goal", "last_action")}
        if self._stack == "trace":
            examples["calls"] = self._zeros(batch, _MAX_CALLS, 3).long()
        if self._attends:
            examples["memory"] = self._zeros(batch, *self._memory_shape())
        return examples | {"illegal": self._zeros(batch, len(self.actions))}

    def _row(self, function: str) -> int:
        ends = (f":{function}", f".{function}")
        rows = (
            i for i, key in enumerate(self.functions, 1) if key == function or key.endswith(ends)
        )
        return next(rows, 0)

    def _memory_shape(self) -> tuple[int, int]:
        """For each of the last steps: whether there was one, then each layer's key and value."""
        return self._context, 1 + 2 * self._layers * self._width

    def _see(self, x: Tensor) -> Tensor:
        if isinstance(self.encoding, Pictures):
            x = _normalized(
                self._linear("patches", self.encoding.patches(x, _PATCH) / 128 - 1)
            ).relu()
            kernels = torch.unflatten(self._table("neighbours"), 1, (3, 3, -1)).permute(0, 3, 1, 2)
            around = functional.conv2d(
                x.permute(0, 3, 1, 2), kernels, self._table("neighbours bias"), 1, 1
            )
            return self._linear("frame", (x + around.permute(0, 2, 3, 1).relu()).flatten(1))
        is_on, numbers, texts = self.encoding(x)
        sizes = numbers.sign() * ((1 + numbers.abs()).log() / math.log(2)).sqrt() + texts.sign()
        if self.encoding.is_bytes:
            sizes = numbers.sign()
        return torch.where(self.encoding.is_amount, sizes, is_on) @ self._table("features")

    def _read_stack(self, calls: Tensor | None, like: Tensor) -> Tensor:
        sums = like.new_zeros(like.shape[0], _CALL_WIDTH)
        if calls is not None:
            callee, caller, depth = calls.clamp(min=0).unbind(2)
            each = self._table("callees")[callee] + self._table("callers")[caller]
            each = each + self._table("depths")[depth.clamp(max=_MAX_DEPTH - 1)]
            sums = ((each + self._table("places")).relu() * (calls[..., :1] >= 0)).sum(1)
        return self._linear("stack", _normalized(sums))

    def _attend(self, x: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        within = self._linear("guess", _normalized(x)).softmax(1).cumsum(1)
        x = (
            x
            + self._table("distances")[(within < self._pace).sum(1).clamp(max=within.shape[1] - 1)]
        )
        taken, *pasts = torch.split(memory[:, 1:], [1] + [2 * self._width] * self._layers, 2)
        kept = [torch.cat([taken, torch.ones_like(memory[:, :1, :1])], 1)]
        ago = torch.arange(self._context - 1, -1, -1, device=x.device)
        bias = -ago / 2 ** torch.arange(_HEADS, device=x.device)[:, None]
        bias = bias + (kept[0].transpose(1, 2) - 1) * 1e30
        for layer, past in enumerate(pasts):
            now = self._linear(f"layer {layer} attention", _normalized(x))
            kept.append(torch.cat([past, now[:, None, self._width :]], 1))
            keys, values = (
                torch.unflatten(kept[-1], 2, (2, _HEADS, -1)).permute(2, 0, 3, 1, 4).unbind()
            )
            queries = torch.unflatten(now[:, : self._width], 1, (_HEADS, 1, -1))
            scores = (queries * keys).sum(3) / math.sqrt(self._width / _HEADS) + bias
            attended = (scores.softmax(2)[..., None] * values).sum(2).flatten(1)
            x = x + self._linear(f"layer {layer} attended", attended)
            x = self._residual(f"layer {layer}", x)
        return x, torch.cat(kept, 2)

    def _table(self, name: str) -> Tensor:
        table: Tensor = self.weights[name.replace(" ", "_") + "_"]
        return table

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self._table(name), self._table(f"{name} bias"))

    def _residual(self, name: str, x: Tensor) -> Tensor:
        return x + self._linear(f"{name} out", self._linear(f"{name} in", _normalized(x)).relu())


def _normalized(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:])
