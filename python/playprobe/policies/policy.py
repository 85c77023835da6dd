"""What the policies of all learners share: their inputs, their actions, and export to ONNX."""

import json
import logging
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.installation.source import pip_install
from playprobe.options.builtin import latest_clean
from playprobe.policies.encoding import Pictures, Values, Word

_OPSET = 18
_BYTES_BELOW = 4096  # A byte is named by its place, and anything else by a hash.


class Decision(NamedTuple):
    action: Tensor  # The likeliest.
    logits: Tensor
    memory: Tensor  # For the next step.


class Policy(nn.Module):
    def __init__(self, encoding: Pictures | Values, actions: Sequence[str]) -> None:
        super().__init__()
        self.encoding = encoding
        self.actions = list(actions)
        self._memories: dict[int, Tensor] = {}

    @property
    def inputs(self) -> Sequence[str]:
        """The name of each number that `encode` gives. Empty for pictures."""
        return self.encoding.inputs

    @property
    def texts(self) -> Mapping[str, Sequence[str]]:
        """An input that is named here holds the place of its text in that list, from 1."""
        return self.encoding.texts

    def encode(self, observation: object, player: int = 0) -> Tensor:
        """One observation, mapping of facts or frame, as a row of what `forward` takes."""
        if isinstance(observation, Tensor):
            observation = observation.numpy(force=True)
        return self.encoding.encode(observation, player).to(next(self.parameters()).device)

    def reset(self) -> None:
        """Makes `act` forget, for a new episode."""
        self._memories.clear()

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Writes an ONNX file, and returns it. Its metadata's `playprobe` names what goes in."""
        if not (find_spec("onnx") and find_spec("onnxscript")):
            raise PlayprobeError(
                f"export needs two more packages: {pip_install('onnx', 'onnxscript')}"
            )
        examples = self._examples(batch=2)
        graph = _Graph(self, [*examples])
        batch = torch.export.Dim("batch")
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                graph.eval(),
                tuple(examples.values()),
                input_names=[*examples],
                output_names=["action", "logits", "next_memory"][: graph.outputs],
                dynamic_shapes=(tuple({0: batch} for _ in examples),),
                opset_version=_OPSET,
                verbose=False,
            )
        assert program
        program.model.metadata_props["playprobe"] = json.dumps(self.legend())
        write_whole(Path(path), program.model_proto.SerializeToString())
        return Path(path)

    def legend(self) -> dict[str, Any]:
        return {"inputs": self.inputs, "texts": self.texts, "actions": self.actions}

    def _examples(self, batch: int) -> dict[str, Tensor]:
        """Those arguments of `forward` that matter to this policy."""
        raise NotImplementedError

    def _rows(self, observation: Any) -> Tensor:
        rows = torch.as_tensor(observation).to(self._zeros().dtype)
        if rows.shape[1:] != self.encoding.shape:
            raise PlayprobeError(
                f"the policy takes a batch of rows of shape {self.encoding.shape}, not "
                f"{tuple(rows.shape)}: stack what `encode` gives"
            )
        return rows

    def _zeros(self, *shape: int) -> Tensor:
        return next(self.parameters()).new_zeros(shape)

    def _illegal(self, legal: Iterable[str | int] | None) -> Tensor | None:
        if legal is None:
            return None
        given: Any = legal
        listed = given.tolist() if hasattr(given, "tolist") else [*given]
        is_mask = len(listed) == len(self.actions) and set(listed) <= {0, 1}
        # With two actions, [0, 1] could be either, and only its type tells.
        if is_mask and len(set(listed)) == len(listed):
            is_mask = type(listed[0]) is not int or getattr(given, "itemsize", 0) == 1
        allowed = {place for place, flag in enumerate(listed) if flag} if is_mask else set(listed)
        flags = [not {name, place} & allowed for place, name in enumerate(self.actions)]
        if all(flags):
            raise PlayprobeError("`legal` holds none of the policy's actions: give their names")
        return self._zeros(1, len(flags)) + torch.tensor(flags, device=self._zeros().device)


def masked(logits: Tensor, illegal: Tensor | None) -> Tensor:
    return logits if illegal is None else logits.masked_fill(illegal != 0, -1e30)


def encoding_of(
    stored: Mapping[str, Any], words: Sequence[Word], names: Iterable[str], texts: Iterable[str]
) -> Pictures | Values:
    if stored["frame"][0]:
        return Pictures(*stored["frame"])
    game, size = stored["game"], None
    if game in _core.builtin_names() and all(name < _BYTES_BELOW for name, *_ in words):
        size = _core.Batch(game, latest_clean(game), 1).buffers()["observations"].shape[1]
    return Values(words, names, texts, size, is_plain=bool(stored.get("own_input")))


class _Graph(nn.Module):
    def __init__(self, policy: Policy, names: list[str]) -> None:
        super().__init__()
        self.policy, self.names = policy, names
        self.outputs = 2 + ("memory" in names)

    def forward(self, *values: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.policy(**dict(zip(self.names, values, strict=True)))[: self.outputs])
