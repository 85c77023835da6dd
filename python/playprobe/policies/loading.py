"""Opens the policy of a training run."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from playprobe.agents.demonstrations import data_folder, read_index
from playprobe.agents.learning import load_learning
from playprobe.agents.models import learner_of, model_file
from playprobe.agents.network_file import read_network
from playprobe.errors import PlayprobeError

if TYPE_CHECKING:
    from playprobe.policies.ca2 import Ca2Policy
    from playprobe.policies.ppo import PpoPolicy


class _Training(Protocol):
    @property
    def folder(self) -> Path: ...


Run = str | os.PathLike[str] | _Training


def path_of(run: Run) -> Path:
    return Path(run) if isinstance(run, str | os.PathLike) else run.folder


def load_policy(
    run: Run, network: str | os.PathLike[str] | Callable[..., Any] | None = None
) -> "PpoPolicy | Ca2Policy":
    """`run` is what `train` returned, or its folder. `network` is the one that it had, if any."""
    run = path_of(run)
    learner = learner_of(run) or "ppo"
    file = model_file(run, learner)
    load_learning()  # Its advice covers a missing torch.
    from playprobe.policies.ca2 import Ca2Policy
    from playprobe.policies.ppo import PpoPolicy

    stored = getattr(import_module("playprobe._learning"), f"stored_{learner}")(str(file))
    if network is not None and not stored.get("own_input"):
        raise PlayprobeError(f"{run} was trained with no network of your own: leave that out")
    if learner == "ca2":
        data = data_folder(file.parent)
        known = {name for name, *_ in stored["words"]}
        facts = read_index(data)["facts"] if data else {}
        return Ca2Policy(stored, [facts[name] for name in known & facts.keys()]).eval()
    if network is None and stored["own_input"]:
        raise PlayprobeError(
            f"{run} holds the weights of a network of your own, and none of its code: give the "
            "same `network` again"
        )
    return PpoPolicy(stored, None if network is None else read_network(network)).eval()
